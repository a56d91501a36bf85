"""Each way that AI2-THOR fails to run gives one message in good time, and leaves no process."""

import hashlib
import io
import json
import os
import signal
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from disco_core.errors import BadInput, SimulatorDied
from disco_sim_bridge.engines import Engine
from disco_sim_bridge.thor import requirements
from disco_sim_bridge.thor.unity import Unity
from support.commands import answer, disco, refusal, start, wait_for
from support.thor import alfred_version, newer_version

RUN = "run", "put a mug in the sink", "--perception", "oracle"


def failed_checks(*arguments):
    done = disco("doctor", "--perception", "oracle", *arguments, "--json")
    assert done.returncode == 1
    return {it["name"]: it["detail"] for it in json.loads(done.stdout)["checks"] if not it["ok"]}


def test_the_doctor_starts_a_sound_build(thor):
    report = answer("doctor", *thor.flags, "--perception", "oracle")
    assert report["ok"] and "FloorPlan1 has" in report["checks"][-1]["detail"] and not thor.survivors


def test_no_display(thor, monkeypatch):
    monkeypatch.setenv("DISPLAY", ":9876")
    assert "no X server answers at display :9876; start an X server" in refusal(*RUN, *thor.flags)
    assert list(failed_checks(*thor.flags)) == ["display"] and not thor.calls

    monkeypatch.delenv("DISPLAY")
    monkeypatch.setattr("ctypes.util.find_library", lambda _: None)
    with pytest.raises(BadInput, match=r"DISPLAY is unset.*--x-display"):
        Unity(str(thor.binary), 5)


@newer_version
def test_with_vulkan_and_no_display_it_runs_headless(thor, monkeypatch):
    from disco_sim_bridge.thor.clients import usual_build

    monkeypatch.delenv("DISPLAY")
    monkeypatch.setattr("ctypes.util.find_library", lambda name: f"lib{name}.so.1")
    Unity(str(thor.binary), 60).stop()
    assert thor.entries[0]["display"] is None and "CloudRendering" in usual_build().url and not thor.survivors


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("crash", "killed by SIGSEGV as it started (Receiving unhandled"),
        ("hang", "did not answer in 3 s as it started"),
    ],
)
def test_a_build_that_does_not_start(thor, monkeypatch, fault, message):
    monkeypatch.setenv("STAND_IN_FAULT", fault)
    done = disco(*RUN, *thor.flags, "--thor-timeout", 3)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and message in line and "glxinfo" in line and not done.stdout
    assert message in failed_checks(*thor.flags, "--thor-timeout", 3)["build"] and not thor.survivors


@alfred_version
def test_evaluation_stops_if_no_build_starts_and_records_nothing(thor, tiny_alfred, tmp_path, monkeypatch):
    monkeypatch.setenv("STAND_IN_FAULT", "crash")
    oracles = "--perception", "oracle", "--language", "oracle"
    done = disco(
        "eval", *thor.flags, *oracles, "--alfred", tiny_alfred, "--split", "valid_seen", "--out", tmp_path
    )
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and "SIGSEGV" in line and not (tmp_path / "episodes.jsonl").exists()


def test_a_build_that_dies_during_a_task_aborts_it(thor, monkeypatch):
    monkeypatch.setenv("STAND_IN_FAULT", "crash@2")
    done = disco(*RUN, *thor.flags)
    assert done.returncode == 1 and "killed by SIGSEGV during MoveAhead" in done.stdout
    assert "Traceback" not in done.stderr and not thor.survivors


def test_a_build_that_hangs_during_a_step_is_given_up_and_ended(thor, monkeypatch):
    monkeypatch.setenv("STAND_IN_FAULT", "hang@1")
    unity = Unity(str(thor.binary), 60)
    unity.timeout = 0.5
    with pytest.raises(SimulatorDied, match=r"did not answer in 0\.5 s during MoveAhead"):
        unity.step({"action": "MoveAhead"})
    assert not thor.survivors


@newer_version
def test_a_read_ends_by_itself_when_the_build_dies(thor, tmp_path, monkeypatch):
    from disco_sim_bridge.thor.clients import new_client

    monkeypatch.setenv("STAND_IN_FAULT", "crash@1")
    (log := tmp_path / "log").touch()
    (client := new_client(str(thor.binary), log)).launch()
    with pytest.raises(RuntimeError, match="MoveAhead"):
        client.step({"action": "MoveAhead"})
    assert client.exit_status() == -signal.SIGSEGV


def test_killing_disco_outright_ends_a_hung_build(thor, monkeypatch):
    monkeypatch.setenv("STAND_IN_FAULT", "hang")
    doctor = start("doctor", *thor.flags, "--perception", "oracle")
    wait_for(lambda: thor.calls)
    doctor.kill()
    doctor.communicate()
    assert not thor.survivors


def test_with_no_weights_for_thor_the_three_ways_on_are_named(thor):
    line = refusal("run", "put a mug in the sink", *thor.flags)
    assert (
        all(way in line for way in ("AllenXuuu/DISCO", "disco collect", "--perception oracle"))
        and not thor.calls
    )


def test_bad_rooms_and_binaries_are_refused(thor):
    assert "FloorPlan1 to 30" in refusal(*RUN, *thor.flags, "--home", "FloorPlan99")
    assert "is not an executable file" in refusal(
        *RUN, "--sim", "ai2thor", "--thor-binary", thor.binary.parent
    )


@pytest.fixture
def mirror(thor, tmp_path, monkeypatch):
    """Stands in, as a proxy, for the server of builds. It lists the methods that it was asked."""
    from disco_sim_bridge.thor.clients import usual_build

    monkeypatch.setenv("HOME", str(tmp_path))
    buffer, asked = io.BytesIO(), []
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.write(thor.binary, usual_build().executable.name)
        archive.writestr("data", bytes(3_000_000))

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            content = buffer.getvalue()
            body = hashlib.sha256(content).hexdigest().encode() if self.path.endswith("sha256") else content
            asked.append(self.command)
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body * (self.command == "GET"))

        do_GET = do_HEAD  # noqa: N815

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{server.server_port}")
        yield asked
        server.shutdown()


def test_a_download_comes_last_and_is_announced_with_its_size(mirror, tmp_path, capfd):
    assert "trained for embedded" in refusal("run", "put a mug in the sink", "--sim", "ai2thor")
    assert "no X server" in refusal(*RUN, "--sim", "ai2thor", "--x-display", 9876)
    assert (
        "will download"
        in answer("doctor", "--sim", "ai2thor", "--perception", "oracle")["checks"][-1]["detail"]
    )
    assert not mirror

    others = [tmp_path / f".ai2thor/releases/another-{number}" for number in range(5)]
    for folder in others:
        folder.mkdir(parents=True)
    if requirements.client_version() == requirements.ALFRED_VERSION:  # it knows its build's digest
        with pytest.raises(BadInput, match=r"Digest mismatch.*--thor-binary"):
            Engine.of("ai2thor").prepare(for_alfred=True)
    else:
        Unity("", 60).stop()
    assert mirror[0] == "HEAD" and "Downloading AI2-THOR, 3 MB" in capfd.readouterr().err
    assert all(map(os.path.isdir, others))
