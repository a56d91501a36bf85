"""A choice of simulator. It imports neither, so a command can check its options at once."""

from dataclasses import dataclass
from pathlib import Path

from disco_core.errors import BadInput, known_name
from disco_sim_bridge.thor.build import ready_binary
from disco_sim_bridge.thor.requirements import client_version, require_alfred_version

EMBEDDED, THOR = "embedded", "ai2thor"
EMBEDDED_VERSION = 1  # raise it with any change that can alter a frame or an outcome
THOR_TIMEOUT = 100  # seconds


@dataclass(frozen=True)
class Engine:
    name: str = EMBEDDED
    binary: str = ""
    timeout: int = THOR_TIMEOUT

    @staticmethod
    def of(sim: str, binary: str = "", timeout: int = THOR_TIMEOUT) -> "Engine":
        """From what a user typed."""
        binary = binary and str(Path(binary).expanduser().absolute())
        engine = Engine(known_name(sim, (EMBEDDED, THOR), "simulator"), binary, timeout)
        if binary and not engine.is_thor:
            raise BadInput("--thor-binary is for AI2-THOR; add --sim ai2thor, or leave it out")
        if timeout < 1:
            raise BadInput("--thor-timeout must be at least 1 second")
        return engine

    @property
    def is_thor(self) -> bool:
        return self.name == THOR

    @property
    def version(self) -> int | str:
        return client_version() if self.is_thor else EMBEDDED_VERSION

    def prepare(self, for_alfred: bool) -> None:
        """Call it after every other check, since it may download AI2-THOR."""
        if self.is_thor:
            if for_alfred:
                require_alfred_version()
            ready_binary(self.binary)
