"""Starts Rerun's viewer: on loopback, and with nothing reported to its maker."""

import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from disco_core.errors import BadInput, GraphError
from disco_core.processes import die_with_parent, give_way

_HOST = "127.0.0.1"
_START = 60.0  # seconds


class Viewer(NamedTuple):
    url: str  # to send drawings to
    page: str  # to open in a browser; empty for a window of its own
    process: "subprocess.Popen[bytes]"


def _program() -> Path:
    if not ((spec := find_spec("rerun_cli")) and spec.origin):
        raise BadInput('--view needs Rerun; install it with: pip install ".[view]"')
    return Path(spec.origin).with_name("rerun")


def _free_port() -> int:
    with socket.create_server((_HOST, 0)) as probe:
        return probe.getsockname()[1]


def _begin_viewer() -> None:
    die_with_parent()
    give_way()


def _wait_for(port: int, process: "subprocess.Popen[bytes]") -> None:
    deadline = time.monotonic() + _START
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection((_HOST, port)):
            return
        time.sleep(0.05)
    raise GraphError("Rerun's viewer did not start; if there is no 3D display, add --browser")


def _confined_server(files: int, relay: int) -> ThreadingHTTPServer:
    """Passes on Rerun's page, but lets it reach no other host. It would fetch fonts and examples."""
    policy = f"default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: http://{_HOST}:{relay}"

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            source = HTTPConnection(_HOST, files)
            source.request("GET", self.path)
            with source.getresponse() as answer, suppress(ConnectionError):
                self.send_response(answer.status)
                for name, value in answer.getheaders():
                    if name.lower() != "transfer-encoding":
                        self.send_header(name, value)
                self.send_header("Content-Security-Policy", policy)
                self.end_headers()
                shutil.copyfileobj(answer, self.wfile)

        def log_message(self, *_: Any) -> None:
            pass

    return ThreadingHTTPServer((_HOST, 0), Handler)


@contextmanager
def open_viewer(in_browser: bool) -> Iterator[Viewer]:
    program, relay, files = _program(), _free_port(), _free_port()
    url, page = f"rerun+http://{_HOST}:{relay}/relay", ""
    with ExitStack() as cleanup:
        # Settings of its own, so that the user's choice for Rerun is neither read nor changed.
        folder = cleanup.enter_context(tempfile.TemporaryDirectory())
        environment = os.environ | {"XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}
        subprocess.run([program, "analytics", "disable"], env=environment, capture_output=True, check=True)
        flags = ["--bind", _HOST, "--port", str(relay), "--hide-welcome-screen"]
        flags += ["--serve-web", "--web-viewer-port", str(files)] * in_browser
        process = subprocess.Popen(
            [program, *flags],
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
            preexec_fn=_begin_viewer,
        )
        cleanup.callback(process.wait)
        cleanup.callback(process.kill)
        _wait_for(files if in_browser else relay, process)
        if in_browser:
            server = cleanup.enter_context(_confined_server(files, relay))
            threading.Thread(target=server.serve_forever, daemon=True).start()
            cleanup.callback(server.shutdown)
            query = urlencode({"url": url, "hide_welcome_screen": "", "persist": 0, "theme": "dark"})
            page = f"http://{_HOST}:{server.server_port}/?{query}"
        yield Viewer(url, page, process)
