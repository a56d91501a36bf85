import json
import shlex

import av
import pytest

from disco_viz.report import report_of
from support.browser import needs_chromium, new_page
from support.commands import answer
from support.tiny_alfred import path_of

NASTY = '</script><img src=x onerror="document.title=1"> & <!-- caf\u00e9'


@pytest.fixture(scope="module")
def run(tiny_alfred, tmp_path_factory):
    out = tmp_path_factory.mktemp("a run")
    options = "--perception", "oracle", "--language", "oracle", "--switches", "far_sight=off", "--seed", 4
    answer(
        "eval",
        "--alfred",
        tiny_alfred,
        "--split",
        "valid_seen",
        "--episode",
        path_of(2),
        *options,
        "--out",
        out,
    )
    return (
        out,
        json.loads((out / "summary.json").read_text()),
        json.loads((out / "episodes.jsonl").read_text()),
    )


@needs_chromium
def test_the_command_in_a_report_reruns_its_episode_with_video(run, monkeypatch, tmp_path):
    out, summary, record = run
    with new_page() as page:
        page.goto((out / "report.html").as_uri())
        assert f"{summary['sr']:.1f}%" in page.inner_text("#scores") and "not AI2-THOR" in page.inner_text(
            "#setting"
        )
        command = shlex.split(page.text_content("code"))
    monkeypatch.chdir(tmp_path)
    assert answer(*command[1:])["actions"] == record["actions"].split()
    with av.open("episode.mp4") as video:
        assert len(list(video.decode(video=0))) == record["steps"] + 8


@needs_chromium
def test_three_thousand_episodes_are_sorted_and_filtered_and_sentences_stay_text(run, tmp_path):
    _, summary, record = run
    records = [
        record | {"steps": n, "sentence": f"task {n}", "cause": "language" * (n % 3 == 0)}
        for n in range(3000)
    ]
    records[0]["sentence"] = records[0]["reason"] = NASTY
    (file := tmp_path / "report.html").write_text(report_of(summary, records, lambda it: it["sentence"]))
    with new_page() as page:
        page.goto(file.as_uri())
        assert page.inner_text("td") == NASTY and not page.query_selector("img") and page.title() != "1"
        assert page.locator("tbody tr").count() == 100
        page.select_option("#outcome", "any failure")
        for _ in range(2):
            page.click("th:has-text('Steps')")
        assert (page.inner_text("#count"), page.inner_text("td")) == ("1000 of 3000", "task 2997")
        page.fill("#search", "CAF\u00c9")
        assert page.inner_text("#count") == "1 of 3000" and not page.strays
