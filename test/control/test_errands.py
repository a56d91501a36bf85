"""Single commands, chains, and one task after another in the same home."""

import pytest

from disco_core.tasks import Code, TaskParameters, Verb
from disco_sim_bridge.alfred.goals import Goal
from support.scenes import loop_in, room, shipped


class Household:
    def __init__(self, interpreter, simulator):
        self.interpreter, self.simulator, self.moments = interpreter, simulator, []
        self.loop = loop_in(simulator, on_step=lambda loop: self.moments.append(loop.body.referee.now()))

    def verdict(self, *tasks):
        return self.loop.body.referee.verdict(*map(Goal, tasks), earlier=self.moments)

    def tell(self, sentence):
        del self.moments[:-1]
        result = self.loop.do_task(*self.interpreter.read(sentence, self.loop.memory.antecedents))
        assert result.claimed, result.message
        assert self.verdict(*result.tasks).success, result.subgoals
        return result

    def those(self, state):
        return {it.category for it in self.simulator.objects if getattr(it, state) and "lid" not in it.traits}

    def places_of(self, category):
        things = (it for it in self.simulator.objects if it.category == category and not it.is_gone)
        return sorted(it.parent.category for it in things)


@pytest.fixture
def kitchen(interpreter):
    return Household(interpreter, shipped("kitchen", seed=1))


@pytest.mark.parametrize(
    ("home", "sentence"),
    [
        ("kitchen", "go to the fridge"),
        ("kitchen", "open the microwave"),
        ("kitchen", "pick up the mug"),
        ("kitchen", "slice the bread"),
        ("kitchen", "heat an apple"),
        ("kitchen", "turn on the tap"),
        ("living_room", "find my keys"),
        ("living_room", "turn on the lamp"),
        ("bedroom", "turn on the lamp"),
    ],
)
def test_a_single_command_is_carried_out_and_was_not_met_before(interpreter, home, sentence):
    household = Household(interpreter, shipped(home, seed=1))
    untouched = household.loop.body.referee.verdict(Goal(interpreter.read(sentence)[0].parameters))
    assert len(household.tell(sentence).tasks) == 1 and not untouched.success


def test_a_thing_that_is_shut_away_is_found_and_then_fetched(kitchen):
    kitchen.tell("where is the egg?")
    assert kitchen.tell("pick it up").steps < 15 and kitchen.simulator.held.category == "Egg"


def test_what_was_asked_to_be_opened_stays_open_until_it_is_asked_to_be_closed(kitchen):
    kitchen.tell("open the fridge and the microwave, then go to the table")
    assert kitchen.those("is_open") == {"Fridge", "Microwave"}
    kitchen.tell("put a tomato in the fridge")
    assert kitchen.those("is_open") == {"Fridge", "Microwave"}
    kitchen.tell("close it")
    assert kitchen.those("is_open") == {"Microwave"}
    kitchen.tell("turn on the microwave")
    assert (kitchen.those("is_open"), kitchen.those("is_on")) == (set(), {"Microwave"})
    kitchen.tell("heat a potato")
    assert not kitchen.those("is_on")


def test_a_chain_is_judged_in_its_order(kitchen):
    opened, closed = kitchen.tell("open the microwave, then close it").tasks
    fridge = TaskParameters(Verb.OPEN, "Fridge")
    assert not kitchen.verdict(closed, opened).success and not kitchen.verdict(fridge, closed).success


def test_a_full_hand_is_emptied_unless_it_holds_what_is_wanted(kitchen):
    kitchen.tell("pick up the mug")
    assert kitchen.tell("put it in the sink").subgoals == (
        "pick up the mug",
        "put it in or on the sink basin",
    )
    kitchen.tell("pick up the fork")
    assert kitchen.tell("put the spoon in the bowl").subgoals[0] == "put it in or on the nearest surface"
    assert kitchen.places_of("Spoon") == ["Bowl"] and not kitchen.simulator.held


def test_it_is_the_same_thing_and_another_is_not(kitchen):
    kitchen.tell("put an apple in the sink, then put it in the bin, then put another apple in the sink")
    assert kitchen.places_of("Apple") == ["GarbageCan", "SinkBasin"]


def test_a_thing_is_put_back_where_it_was_found(kitchen):
    before = kitchen.places_of("Egg"), kitchen.places_of("Mug")
    assert kitchen.tell("wash the egg and put it back").subgoals[-1] == "put it back"
    kitchen.tell("heat a mug, then put it back")
    assert (kitchen.places_of("Egg"), kitchen.places_of("Mug")) == before and not kitchen.those("is_open")


def test_slices_are_not_cut_again(kitchen):
    kitchen.tell("slice a tomato")
    assert "slice the tomato" not in kitchen.tell("put it in the sink").subgoals
    assert len(kitchen.places_of("Tomato")) == 1


def test_a_later_task_is_quicker_for_the_map(interpreter, kitchen):
    first_steps = Household(interpreter, shipped("kitchen", seed=1)).tell("put the egg in the sink").steps
    kitchen.tell("put a tomato in the fridge")
    assert kitchen.tell("put the egg in the sink").steps < first_steps


def test_a_chain_stops_at_the_part_that_fails(interpreter):
    loop = loop_in(room([{"class": "Desk", "at": [2, 0.4]}], [{"class": "Pen", "on": "Desk"}]))
    result = loop.do_task(*interpreter.read("go to the bed, then pick up the pen"))
    assert (
        result.code == Code.NOT_FOUND and "bed not found" in result.message and not loop.body.simulator.held
    )
