"""The pipes to ai2thor 5's Unity.

The package's own reader spins on a dead Unity's pipe. Closed meanwhile, the pipe's number goes to the next
file that we open, which the reader then holds for minutes.
"""

from typing import BinaryIO

from ai2thor.fifo_server import FifoServer


class Pipes(FifoServer):
    def _read_with_timeout(self, server_pipe: BinaryIO, message_size: int, timeout: float | None) -> bytes:
        """A buffered read, which closing waits for. It needs no timeout: we kill a Unity that is late."""
        if len(message := server_pipe.read(message_size)) < message_size:
            self.unity_proc.wait(5)  # so that its status is known when the caller hears
            raise EOFError("it closed its pipe")
        return message

    def stop(self) -> None:
        if self.unity_proc:
            self.unity_proc.kill()  # first, to end a read
        super().stop()
