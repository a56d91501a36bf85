import pytest

from disco_core.vocabulary import AFFORDANCES, CLASSES
from disco_mapping.wishes import queries_for

QUERIES = (*CLASSES, "PottedPlant", "TeddyBear", *AFFORDANCES)
WISHES = {
    "something to sit on": "ArmChair Sofa Ottoman",
    "Where can I sit down?": "ArmChair Sofa Ottoman",
    "somewhere to put my mug": "DiningTable Desk CounterTop SideTable CoffeeTable",
    "something to drink water from": "Cup Mug Glassbottle WineBottle",
    "where's the COUCH": "Sofa",
    "the mug next to the sink": "Mug",
    "a coffee table": "CoffeeTable",
    "my teddy bears": "TeddyBear",
    "the plant": "PottedPlant",
    "refridgerator": "Fridge",
    "microwve": "Microwave",
    "GarbageCan": "GarbageCan",
    "pick_up": "pick_up",
    "a giraffe": "",
    "pear": "",
}


@pytest.mark.parametrize("wish", WISHES)
def test_everyday_words_find_their_queries(wish):
    assert queries_for(wish, QUERIES) == WISHES[wish].split()


def test_a_detector_that_knows_no_mugs_offers_its_cups():
    assert queries_for("my mug", ("Cup", "Bowl")) == ["Cup"]
