"""Sentences as people type them. They are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from disco_core.errors import BadInput
from disco_core.names import names_of
from disco_core.tasks import TaskRequest
from disco_task.interpreter import understand

COMMANDS = {
    "go to the fridge": "GO_TO Fridge",
    "could you head over to the couch, please?": "GO_TO Sofa",
    "Turn around and walk to the counter left of the stove.": "GO_TO CounterTop",
    "go to bed": "GO_TO Bed",
    "find my keys": "GO_TO KeyChain",
    "where's the remote": "GO_TO RemoteControl",
    "OPEN THE FRIDGE DOOR": "OPEN Fridge",
    "opne the micorwave": "OPEN Microwave",
    "shut the drawer": "CLOSE Drawer",
    "pick the mug up": "PICK_UP Mug",
    "go and get the egg out of the fridge": "PICK_UP Egg",
    "turn on the light": "TOGGLE_ON DeskLamp",
    "switch the floor lamp off": "TOGGLE_OFF FloorLamp",
    "turn on the water": "TOGGLE_ON Faucet",
    "use the knife to cut the bread into slices": "SLICE Bread",
    "heat the apple": "HEAT Apple",
    "get a cold apple": "COOL Apple",
    "put the mug down": "PUT Mug",
}
TASKS = {
    "  PUT A HEATED\u00a0APPLE IN THE BIN, PLEASE!\r\n": "HEAT Apple GarbageCan",
    "Hey robot, would you mind puting a haeted aple in teh bin? Thanks!": "HEAT Apple GarbageCan",
    "heat an apple then throw it away": "HEAT Apple GarbageCan",
    "don\u2019t forget to put the mug in the cabinet": "PLACE Mug Cabinet",  # ALFRED would heat it first
    "wash the spoon in the sink": "CLEAN Spoon SinkBasin",
    "put the dish soap next to the watch on the desk": "PLACE SoapBottle Desk",
    "move the cd from the sofa to the sideboard": "PLACE CD Dresser",
    "bring a clean novel to the coffee table": "CLEAN Book CoffeeTable",
    "throw the apple away in the sink": "PLACE Apple SinkBasin",
    "throw away the spray bottle that is on the counter": "PLACE SprayBottle GarbageCan",
    "put an egg on the bottom shelf of the fridge": "PLACE Egg Fridge",
    "cook a potato in the microwave and put it next to the sink": "HEAT Potato CounterTop",
    "move the watch from one desk to another": "PLACE Watch Desk",
    "stick the spud in the icebox": "PLACE Potato Fridge",
    "put the washcloth in the drawer": "PLACE Cloth Drawer",
    "open the fridge and put the apple in it": "PLACE Apple Fridge",
    "take the mug out of the sink and put it in the cabinet": "PLACE Mug Cabinet",
    "find my keys and leave them on the couch": "PLACE KeyChain Sofa",
    "pick up the pillow, go to the bed and put it down": "PLACE Pillow Bed",
    "put the book on the bed, by the lamp": "PLACE Book Bed",
    "put a clean spoon in the bowl": "CLEAN Spoon Bowl",
    "stash both credit cards in the safe": "PLACE_TWO CreditCard Safe",
    "carry the clock to the light": "EXAMINE AlarmClock",
    "pick up the (clock?) and turn on the lamp": "EXAMINE AlarmClock",
    "rinse the plate and put it away in a cupboard": "CLEAN Plate Cabinet",
    "a chilled slice of tomato goes on the counter": "COOL Tomato CounterTop sliced",
    "move a bowl with a watch in it to the shelf": "STACK Watch Shelf Bowl",
}
CHAINS = {
    "put the mug in the sink and then put a pen on the desk": "PLACE Mug SinkBasin; PLACE Pen Desk",
    "put the mug in the sink and the apple in the fridge": "PLACE Mug SinkBasin; PLACE Apple Fridge",
    "put a pen and a book on the desk": "PLACE Pen Desk; PLACE Book Desk",
    "heat an egg and bin it, then wash a mug and put it in the cabinet": (
        "HEAT Egg GarbageCan; CLEAN Mug Cabinet"
    ),
    "go to the fridge and open it": "GO_TO Fridge; OPEN Fridge",
    "pick up the mug then go to the sofa": "PICK_UP Mug; GO_TO Sofa",
    "put the book on the bed and turn on the lamp": "PLACE Book Bed; TOGGLE_ON DeskLamp",
    "wash the mug and put it back where you found it": "CLEAN Mug; PUT Mug",
    "slice the tomato, then cool it": "SLICE Tomato; COOL Tomato sliced",
    "take a cup and put a fork in it": "PICK_UP Cup; PLACE Fork Cup",
    "wash and slice the lettuce": "CLEAN Lettuce; SLICE Lettuce",
    "close the drawer after you open the fridge": "OPEN Fridge; CLOSE Drawer",
}
REFUSED = {
    " \n": "is empty",
    "put the apple in the bin " * 30: "limit of 500",
    "?!": "no task",
    "order a pizza": "do not recognise",
    "colourless green ideas sleep furiously": "do not recognise",
    "the apple is in the fridge": "do not recognise",
    "smash the vase on the table": "do not recognise",
    "put the apple in the bin and order a pizza": '"order a pizza"',
    "open the fridge and sing": '"sing"',
    "don't slice the apple": "what not to do",
    "put the apple in the bin but do not heat it": "what not to do",
    "put the giraffe in the sink": '"the giraffe"',
    "put the chocolate bar in the drawer": '"the chocolate bar"',
    "put the pear in the sink": '"the pear"',
    "put the keyboard on the desk": '"the keyboard"',
    "put the apple pie in the fridge": '"the apple pie"',
    "put the big red rubber giraffe in the bowl on the table": "giraffe",
    "put the apple on the floor next to the table": '"the floor"',
    "put the mug in the sink and turn on the tv": '"the tv"',
    "slice an onion and heat it": "onion",
    "put the fridge on the table": "cannot carry the fridge",
    "open the apple": "cannot open the apple",
    "put three apples in the fridge": "one or two",
    "put the mug or the cup in the sink": "a choice",
    "bring me the remote": "where you are",
    "put it in the sink": 'what "it" means',
    "move the apple from the table": "put things in",
    "put the apple": "where to put it",
}


def in_brief(chain):
    tasks = [reading.parameters for reading in chain]
    words = [
        [it.task_type.name, it.object_target, it.parent_target, it.mrecep_target, "sliced" * it.object_sliced]
        for it in tasks
    ]
    return "; ".join(" ".join(filter(None, each)) for each in words)


@pytest.mark.parametrize(("sentence", "meaning"), (COMMANDS | TASKS | CHAINS).items())
def test_it_is_understood(interpreter, sentence, meaning):
    assert in_brief(interpreter.read(sentence)) == meaning


@pytest.mark.parametrize("sentence", REFUSED, ids=lambda sentence: repr(sentence[:40]))
def test_it_is_refused_with_the_reason(interpreter, sentence):
    with pytest.raises(BadInput, match=REFUSED[sentence]):
        interpreter.read(sentence)


def test_it_means_what_the_last_task_spoke_of_and_the_verb_fits(interpreter):
    meanings = [interpreter.read(it, ["Fridge", "AppleSliced"]) for it in ("close it", "put it in the sink")]
    assert list(map(in_brief, meanings)) == ["CLOSE Fridge", "PLACE Apple SinkBasin sliced"]
    with pytest.raises(BadInput):
        interpreter.read("move around the table", ["Mug"])


def test_any_table_will_do_for_the_table(interpreter):
    tables = interpreter.read("put the mug on the table")[0].alternatives["parent_target"]
    assert {it.label for it in tables if it.weight == tables[0].weight} >= {"DiningTable", "SideTable"}


def test_a_benchmark_gets_a_best_guess(interpreter):
    chain = understand(TaskRequest("Turn on a lamp.", best_guess=True), lambda: interpreter)
    assert in_brief(chain).startswith("EXAMINE")


@given(
    thing=st.sampled_from(["Cloth", "CellPhone", "RemoteControl", "Statue", "Potato"]),
    place=st.sampled_from(["Sofa", "GarbageCan", "Cabinet", "SideTable", "Fridge"]),
    frame=st.sampled_from(["{}", "please {}.", "Could you {}?", "{}, thanks!", "OK, I'd like you to {}"]),
    case=st.sampled_from([str, str.upper, str.title]),
    data=st.data(),
)
def test_synonyms_courtesy_and_capitals_change_nothing(interpreter, thing, place, frame, case, data):
    names = (data.draw(st.sampled_from(names_of(label))) for label in (thing, place))
    sentence = case(frame.format("put the {} in the {}".format(*names)))
    assert in_brief(interpreter.read(sentence)) == f"PLACE {thing} {place}"


WORDS = sorted({word for sentence in COMMANDS | TASKS | CHAINS for word in sentence.split()})


@given(st.lists(st.text(max_size=60) | st.lists(st.sampled_from(WORDS)).map(" ".join), min_size=10))
def test_any_text_gets_a_chain_or_a_refusal(interpreter, sentences):
    answers = list(interpreter.read_all(sentences))
    assert len(answers) == len(sentences) and all(isinstance(it, BadInput) or len(it) for it in answers)


def test_alfreds_spelling_of_a_class_is_understood(interpreter):
    (task,) = interpreter.read("put two CreditCards on the CoffeeTable")
    assert task.parameters == interpreter.read("put two credit cards on the coffee table")[0].parameters
