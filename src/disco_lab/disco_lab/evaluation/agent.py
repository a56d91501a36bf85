"""The agent that a run is of."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from disco_control.fine.policy import policy_file, policy_files, policy_for
from disco_core.errors import known_name
from disco_core.settings import PRESETS, Settings, make_settings
from disco_core.weights import digest
from disco_perception.models import ORACLE, SOURCES, load_model, weight_files
from disco_sim_bridge.alfred.requests import LANGUAGES
from disco_task.goals import SHIPPED_PREDICTOR
from disco_task.language import SHIPPED_PARSER


@dataclass(frozen=True)
class Agent:
    perception: str
    language: str
    preset: str
    settings: Settings
    parser: str
    parses: str
    weights: str
    policy: str

    @staticmethod
    def of(
        perception: str,
        language: str,
        preset: str,
        switches: str,
        parser: str,
        parses: str,
        weights: str,
        policy: str,
    ) -> "Agent":
        """From what a user typed."""
        settings = make_settings(preset, switches)
        return Agent(
            known_name(perception, SOURCES, "perception"),
            known_name(language, LANGUAGES, "language"),
            known_name(preset, PRESETS, "preset"),
            settings,
            parser,
            parses,
            *(
                file and str(Path(file).resolve())
                for file in (weights, policy_file(settings, policy, weights))
            ),
        )

    @property
    def uses_parser(self) -> bool:
        return self.language != ORACLE and not self.parses

    def load(self, body: str) -> None:
        """Bad weights are bad input, not a crash in every episode."""
        load_model(self.perception, self.weights, body)
        policy_for(self.settings, self.policy, body)

    def describe(self, body: str) -> dict[str, Any]:
        files = {
            "parser": [Path(self.parser or SHIPPED_PARSER)] * self.uses_parser,
            "goal_predictor": [SHIPPED_PREDICTOR]
            * (self.uses_parser and self.language == "steps" and self.settings.goal_prior),
            "parses": [Path(self.parses)] * bool(self.parses),
            "weights": weight_files(self.perception, self.weights, body),
            "policy": policy_files(self.settings, self.policy, body),
        }
        return {
            "perception": self.perception,
            "language": self.language,
            "oracles": [door for door in ("perception", "language") if getattr(self, door) == ORACLE],
            "preset": self.preset,
            **self.settings.model_dump(),
            **{name: digest(*paths) if paths else None for name, paths in files.items()},
        }
