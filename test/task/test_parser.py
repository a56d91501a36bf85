import json

import pytest

from disco_core.errors import BadInput
from disco_lab.training.parser import score_parser
from disco_lab.training.sentences import load_sentences
from disco_sim_bridge.alfred.dataset import Alfred, sample
from disco_task.language import SHIPPED_PARSER
from disco_task.parser import Parser


def test_damaged_weights_are_refused(tmp_path):
    (tmp_path / "cut.safetensors").write_bytes(SHIPPED_PARSER.read_bytes()[:1_000_000])
    for name in ("cut", "absent"):
        with pytest.raises(BadInput, match="disco train parser"):
            Parser.load(str(tmp_path / f"{name}.safetensors"))


def test_the_steps_settle_what_the_goal_leaves_open(parser):
    steps = ["Go to the counter.", "Pick up the ladle.", "Go to the sink.", "Put the ladle in the drawer."]
    task = parser.guess_all([("Put away a utensil.", steps)])[0].parameters
    assert (task.object_target, task.parent_target) == ("Ladle", "Drawer")


def test_the_shipped_weights_score_what_their_card_says(parser, alfred):
    card = json.loads(SHIPPED_PARSER.with_suffix(".json").read_text())["tune"]
    scores = score_parser(parser, sample(load_sentences(Alfred(alfred), "tune"), 400, seed=0))
    assert scores == pytest.approx(card | {"sentences": 400}, abs=3)


def test_as_typed_it_does_nearly_as_well_on_alfreds_own_sentences(interpreter, alfred):
    sentences = load_sentences(Alfred(alfred), "tune")
    chains = list(interpreter.read_all([it.goal for it in sentences]))
    understood = [(it, truth) for it, truth in zip(chains, sentences, strict=True) if isinstance(it, tuple)]
    right = sum([it.parameters for it in chain] == [truth.parameters] for chain, truth in understood)
    assert len(understood) > 0.975 * len(sentences) and right > 0.8 * len(sentences)
