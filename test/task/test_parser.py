import json

import pytest

from disco_core.errors import BadInput
from disco_core.tasks import TaskParameters, TaskRequest, TaskType
from disco_lab.training.parser import score_parser
from disco_lab.training.sentences import load_sentences
from disco_sim_bridge.alfred.dataset import Alfred
from disco_task.language import SHIPPED_PARSER
from disco_task.parser import Parser
from disco_task.planner import understand


@pytest.mark.parametrize(
    ("sentence", "parameters"),
    [
        ("put a heated apple in the bin", (TaskType.HEAT, "Apple", "GarbageCan")),
        ("  PUT A HEATED\u00a0APPLE IN THE BIN, PLEASE!\r\n", (TaskType.HEAT, "Apple", "GarbageCan")),
        ("put the mug in the cabinet", (TaskType.PLACE, "Mug", "Cabinet")),  # ALFRED would heat it first
        ("put the apple in the fridge", (TaskType.PLACE, "Apple", "Fridge")),
        ("put a plate in the sink", (TaskType.PLACE, "Plate", "SinkBasin")),
        ("Leave my keys on the couch", (TaskType.PLACE, "KeyChain", "Sofa")),
        ("stash both credit cards in the safe", (TaskType.PLACE_TWO, "CreditCard", "Safe")),
        ("pick up the (clock?) and turn on the lamp", (TaskType.EXAMINE, "AlarmClock")),
        ("rinse the plate and put it away in a cupboard", (TaskType.CLEAN, "Plate", "Cabinet")),
        ("a chilled slice of tomato goes on the counter", (TaskType.COOL, "Tomato", "CounterTop", "", True)),
        ("move a bowl with a watch in it to the shelf", (TaskType.STACK, "Watch", "Shelf", "Bowl")),
    ],
)
def test_new_sentences_are_understood(parser, sentence, parameters):
    assert understand(TaskRequest(sentence), parser.read).parameters == TaskParameters(*parameters)


@pytest.mark.parametrize(
    "sentence",
    [
        "",
        " \n",
        "asdf qwer zxcv",
        "colourless green ideas sleep furiously",
        "?!",
        "put the giraffe in the sink",
        "don't put the apple in the bin",
        "go to the fridge",
        "put the mug in the sink and then put a pen on the desk",
        "put the apple in the bin " * 30,
    ],
    ids=lambda sentence: repr(sentence[:30]),
)
def test_what_is_not_one_task_is_refused(parser, sentence):
    with pytest.raises(BadInput):
        understand(TaskRequest(sentence), parser.read)


def test_a_benchmark_gets_a_best_guess(parser):
    reading = understand(TaskRequest("Turn on a lamp.", best_guess=True), parser.read)
    assert reading.parameters.task_type == TaskType.EXAMINE


def test_damaged_weights_are_refused(tmp_path):
    (tmp_path / "cut.safetensors").write_bytes(SHIPPED_PARSER.read_bytes()[:1_000_000])
    for name in ("cut", "absent"):
        with pytest.raises(BadInput, match="disco train parser"):
            Parser.load(str(tmp_path / f"{name}.safetensors"))


def test_the_shipped_weights_score_what_their_card_says(parser, alfred):
    card = json.loads(SHIPPED_PARSER.with_suffix(".json").read_text())
    assert score_parser(parser, load_sentences(Alfred(alfred), "tune")) == pytest.approx(
        card["tune"], abs=0.5
    )
