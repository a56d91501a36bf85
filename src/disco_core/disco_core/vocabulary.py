"""The classes and affordances that the agent speaks of."""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum

# In the order of the published DISCO checkpoints.
CLASSES = tuple(
    """AlarmClock Apple AppleSliced ArmChair BaseballBat BasketBall BathtubBasin Bed Book Bowl Box Bread
    BreadSliced ButterKnife CD Cabinet Candle Cart CellPhone Cloth CoffeeMachine CoffeeTable CounterTop
    CreditCard Cup Desk DeskLamp DiningTable DishSponge Drawer Dresser Egg Faucet FloorLamp Fork Fridge
    GarbageCan Glassbottle HandTowel Kettle KeyChain Knife Ladle Laptop Lettuce LettuceSliced Microwave Mug
    Newspaper Ottoman Pan Pen Pencil PepperShaker Pillow Plate Plunger Pot Potato PotatoSliced RemoteControl
    Safe SaltShaker Shelf SideTable SinkBasin SoapBar SoapBottle Sofa Spatula Spoon SprayBottle Statue
    StoveBurner TennisRacket TissueBox Toilet ToiletPaper ToiletPaperHanger Tomato TomatoSliced Vase Watch
    WateringCan WineBottle""".split()  # noqa: SIM905
)
SLICED = "Sliced"
KNIVES = ("Knife", "ButterKnife")
LAMPS = ("DeskLamp", "FloorLamp")


class Affordance(StrEnum):
    NAVIGATE = "navigate"
    PICK_UP = "pick_up"
    PUT = "put"
    CLEAN = "clean"
    HEAT = "heat"
    COOL = "cool"
    TOGGLE = "toggle"
    SLICE = "slice"
    OPEN = "open"  # can be opened now, so an open door lacks it


AFFORDANCES = tuple(affordance.value for affordance in Affordance)


_FURNITURE = """ArmChair BathtubBasin Bed Cabinet Cart CoffeeMachine CoffeeTable CounterTop Desk
    DiningTable Drawer Dresser Fridge GarbageCan Microwave Ottoman Safe Shelf SideTable SinkBasin Sofa
    StoveBurner Toilet ToiletPaperHanger"""
PARENTS = tuple(_FURNITURE.split())
CARRIERS = ("Bowl", "Box", "Cup", "Mug", "Pan", "Plate", "Pot")
_AFFORDED_BY = {
    Affordance.PICK_UP: set(CLASSES) - {*PARENTS, *LAMPS, "Faucet"},
    Affordance.PUT: {*PARENTS, *CARRIERS},
    Affordance.CLEAN: {"SinkBasin"},
    Affordance.HEAT: {"Microwave"},
    Affordance.COOL: {"Fridge"},
    Affordance.TOGGLE: {*LAMPS, "Faucet", "Microwave"},
    Affordance.SLICE: {label.removesuffix(SLICED) for label in CLASSES if label.endswith(SLICED)},
    Affordance.OPEN: {"Cabinet", "Drawer", "Fridge", "Microwave", "Safe"},
}


def usual_affordances(label: str) -> frozenset[str]:
    """Those that tasks use, of a thing of that class when it is shut."""
    return frozenset(affordance.value for affordance, labels in _AFFORDED_BY.items() if label in labels)


def affordance_bits(names: Iterable[str], known: Sequence[str] = AFFORDANCES) -> int:
    return sum(1 << known.index(name) for name in names)


def in_words(label: str) -> str:
    """'AppleSliced' as 'apple slice', 'CounterTop' as 'counter top'."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label.replace(SLICED, "Slice"))
    return words if words.isupper() else words.lower()


def with_article(noun: str) -> str:
    return f"{'an' if noun[:1].lower() in 'aeiou' else 'a'} {noun}"
