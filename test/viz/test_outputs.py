"""One run with every output on."""

import io
import json
import signal

import numpy as np
import psutil
import pytest
from PIL import Image
from rosbags.highlevel import AnyReader

from disco_viz import colors
from support.browser import needs_chromium, new_page
from support.commands import addresses_of, answer, refusal, start, wait_for


def has_color(image, color, least=30):
    return (np.abs(np.asarray(image.convert("RGB"), int) - color).max(axis=2) < 25).sum() >= least


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my outputs")
    outputs = "--browser", "--video", folder / "run.gif", "--record", folder / "bag"
    with pytest.MonkeyPatch.context() as patch:
        for name in ("DISPLAY", "WAYLAND_DISPLAY"):
            patch.delenv(name, raising=False)
        process = start(
            "run",
            "put the remote control on the sofa",
            "--home",
            "living_room",
            "--perception",
            "oracle",
            *outputs,
            "--json",
        )
    page = process.stderr.readline().split()[-1]
    report = json.loads(process.stdout.readline())
    assert any("stays open" in line for line in process.stderr)
    yield folder, report, page, process
    children = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 0 and not psutil.wait_procs(children, timeout=10)[1]


def test_the_video_has_every_step_with_its_target_and_path(run):
    folder, report, *_ = run
    with Image.open(folder / "run.gif") as video:
        assert video.n_frames == report["steps"] + 1
        moves = [step for step, action in enumerate(report["actions"]) if action == "MoveAhead"]
        for step, belief in ((moves[0], colors.GUESS), (moves[-1], colors.TARGET)):  # searching, and carrying
            video.seek(step)
            overhead = video.crop((400, 0, 800, 400))
            assert all(has_color(overhead, it) for it in (belief, colors.PATH, colors.ROBOT))


def test_the_recording_has_every_step_and_gives_a_map(run):
    folder, report, *_ = run
    with AnyReader([folder / "bag"]) as reader:
        counts = {it.topic: it.msgcount for it in reader.connections}
        assert all(reader.deserialize(data, it.msgtype) for it, _, data in reader.messages())
    assert counts["/camera/color/image_raw"] == counts["/tf"] == counts["/intent"] + 1 == report["steps"] + 1
    answer("map", folder / "bag", "--out", folder / "room.map")
    best = answer("where", folder / "room.map", "sofa")["places"][0]
    assert (best["x"], best["y"]) == pytest.approx((2.9 - 1.25, 4.02 - 2.0), abs=1.0)
    assert "is in use" in refusal("run", "find a mug", "--record", folder / "bag")
    assert ".mp4 or .gif" in refusal("run", "find a mug", "--video", folder / "run.avi")


@needs_chromium
def test_the_viewer_shows_the_run_in_a_browser_and_keeps_to_loopback(run):
    *_, address, process = run
    assert addresses_of(process) == {"127.0.0.1"}
    with new_page() as page:
        page.goto(address)

        def is_drawn():
            page.wait_for_timeout(1000)
            shot = Image.open(io.BytesIO(page.screenshot(timeout=120_000)))
            return has_color(shot.crop((0, 0, 840, 800)), colors.color_of("Sofa")) and has_color(
                shot, colors.PATH
            )

        wait_for(is_drawn)
        assert not page.strays
