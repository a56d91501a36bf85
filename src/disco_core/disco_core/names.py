"""What people call things. The lists are model-written, with ALFRED's train sentences in view."""

import re
from typing import NamedTuple

from disco_core.vocabulary import CLASSES, KNIVES, LAMPS, SLICED, in_words


def _table(text: str) -> dict[str, tuple[str, ...]]:
    rows = (row.split(":") for row in " ".join(text.split()).split(";")[:-1])
    return {key.strip(): tuple(value.strip() for value in values.split(",")) for key, values in rows}


# Everyday names that mean one class, besides its own.
_SYNONYMS = _table(
    """
    AlarmClock: clock, alarm;
    ArmChair: armchair, chair, recliner, chair cushion, easy chair;
    BaseballBat: bat;
    BasketBall: basketball, ball;
    BathtubBasin: bathtub, bath tub, tub, bath;
    Book: novel, textbook, paperback;
    Box: carton, crate;
    Bread: loaf, baguette;
    ButterKnife: butterknife, table knife;
    CD: compact disc, cd case, dvd case, disc, disk, dvd;
    Cabinet: cupboard, pantry;
    Candle: candle holder, candlestick, candle stick;
    Cart: trolley;
    CellPhone: phone, cellphone, mobile, mobile phone, smartphone, iphone, telephone;
    Cloth: handkerchief, rag, washcloth, wash cloth, dishcloth, flannel;
    CoffeeMachine: coffee maker, coffeemaker, coffee pot, espresso machine;
    CounterTop: counter, countertop, worktop, work top, work surface;
    CreditCard: card, bank card, debit card;
    Cup: wineglass, tumbler, goblet, chalice, teacup, beaker;
    DeskLamp: table lamp;
    DiningTable: dinner table;
    DishSponge: sponge, scrubber;
    Dresser: chest of drawers, bureau, sideboard;
    Faucet: tap, water tap;
    FloorLamp: standing lamp, standard lamp;
    Fridge: refrigerator, refridgerator, freezer, icebox, ice box;
    GarbageCan: bin, trash, trash can, trashcan, trash bin, garbage, garbage bin, rubbish, rubbish bin,
        dustbin, wastebasket, waste basket, trash basket, garbage basket, waste bin, recycling, recycling bin,
        recycle bin;
    Glassbottle: glass bottle;
    HandTowel: towel;
    Kettle: teakettle, tea kettle;
    KeyChain: key, keychain, key ring, keyring, key fob;
    Laptop: computer, lap top, macbook;
    Lettuce: cabbage;
    Microwave: microwave oven;
    Mug: coffee mug;
    Newspaper: news paper;
    Ottoman: footstool, foot stool, footrest, foot rest, pouffe;
    Pan: frying pan, fry pan, skillet, wok;
    Pen: biro;
    PepperShaker: pepper mill, pepper grinder;
    Pillow: cushion;
    Potato: spud;
    RemoteControl: remote, controller, clicker;
    Safe: safety box, vault, strongbox;
    SaltShaker: salt, saltshaker;
    Shelf: cubby, cubby hole, bookshelf, book shelf, bookcase, book case, shelving;
    SideTable: nightstand, night stand, night table, end table, bedside table;
    SinkBasin: sink, basin, washbasin;
    SoapBar: bar of soap, bar soap;
    SoapBottle: bottle of soap, soap dispenser, liquid soap, dish soap, lotion, lotion bottle;
    Sofa: couch, couch cushion, sofa cushion, settee, loveseat, love seat;
    Pot: cauldron, caldron;
    Spatula: turner;
    Spoon: teaspoon, tablespoon;
    SprayBottle: spray, sprayer;
    Statue: statuette, figure, figurine, sculpture, trophy;
    StoveBurner: stove, stovetop, burner, hob, cooker, range;
    TennisRacket: racket, tennis bat, tennis rack, racquet;
    TissueBox: tissue, box of tissues, box of tissue, kleenex;
    Toilet: loo, water closet, lavatory, commode, cistern;
    ToiletPaper: toilet roll, loo roll, toilet tissue;
    ToiletPaperHanger: toilet paper holder, toilet roll holder, toilet paper dispenser, toilet paper hook;
    Watch: wristwatch;
    WineBottle: wine, bottle of wine;
    """
)
# Names that leave the class open.
_VAGUE = {"knife": KNIVES, "lamp": LAMPS, "light": LAMPS} | _table(
    """
    bench: CounterTop, Ottoman, Shelf;
    bar: SoapBar;
    basket: GarbageCan;
    bottle: WineBottle, Glassbottle, SoapBottle, SprayBottle;
    bucket: Pot, GarbageCan;
    buffet: Dresser, SideTable;
    can: GarbageCan;
    cardboard: Box;
    chest: Dresser;
    cleaner: SprayBottle;
    cleaning product: SprayBottle, SoapBottle;
    clothes: Cloth;
    coffee cup: Mug, Cup;
    console: Dresser, SideTable;
    container: Bowl, Box, Cup, Pan, Pot, SoapBottle, TissueBox, GarbageCan;
    decoration: Vase, Statue;
    desktop: Desk;
    device: CellPhone, RemoteControl, Laptop;
    dish: Plate, Bowl;
    dispenser: SoapBottle;
    entertainment center: Dresser, Shelf;
    fabric: Cloth;
    food: Apple, Bread, Egg, Lettuce, Potato, Tomato;
    fruit: Apple, Tomato;
    glass: Cup;
    grinder: PepperShaker, SaltShaker;
    hanger: ToiletPaperHanger;
    holder: ToiletPaperHanger;
    island: CounterTop, DiningTable;
    jar: Vase, Glassbottle, SoapBottle;
    jug: Glassbottle, WateringCan;
    laundry: Cloth, HandTowel;
    ledge: Shelf, CounterTop;
    magazine: Newspaper, Book;
    mantle: Shelf;
    napkin: Cloth;
    notebook: Book, Laptop;
    ornament: Vase, Statue;
    oven: Microwave;
    paper: Newspaper, ToiletPaper;
    pepper: PepperShaker;
    pitcher: WateringCan, Glassbottle;
    platform: Shelf, CoffeeTable, SideTable;
    platter: Plate;
    rack: Cart, Shelf;
    roll: ToiletPaper;
    sauce pan: Pot, Pan;
    saucepan: Pot, Pan;
    scoop: Ladle, Spoon;
    seat: ArmChair, Sofa;
    shaker: SaltShaker, PepperShaker;
    soap: SoapBar, SoapBottle;
    spray cleaner: SprayBottle;
    stand: SideTable, Dresser, Shelf, CoffeeTable;
    stool: Ottoman;
    surface: CounterTop, DiningTable, SideTable, CoffeeTable, Desk, Dresser, Shelf;
    table: DiningTable, SideTable, CoffeeTable, Desk;
    tank: Toilet;
    tabletop: DiningTable, SideTable, CoffeeTable;
    tea pot: Kettle, WateringCan;
    teapot: Kettle, WateringCan;
    toast: Bread;
    tray: Plate;
    tube: ToiletPaper;
    utensil: Fork, Spoon, Spatula, Ladle;
    vanity: CounterTop, Dresser;
    vegetable: Lettuce, Potato, Tomato;
    water can: WateringCan;
    wine glass: Cup;
    """
)
# A word before one of these decides what it is: a soap container is soap, and a chocolate bar is unknown.
_GENERAL = ("bar", "basket", "bucket", "cleaner", "container", "device", "food", "ledge", "surface", "tube")
_PLAIN_WORD = re.compile(
    r"(^|,|\b(the|an?|my|some|two|both|of|in|on|to|up|away|and|with|\w+ed|cold|hot|warm|clean|wet|dirty|empty|small"
    r"|large|big|round|square|red|blue|green|yellow|brown|pink|white|black|gr[ae]y|gold|clear|plastic|metal"
    r"|cardboard|media|electronic)) ?$"
)
# The robot cannot see these, but a place may be described by them.
LANDMARKS = {
    "dishwasher",
    "door",
    "fireplace",
    "mirror",
    "plant",
    "television",
    "toaster",
    "tv",
    "wall",
    "window",
}
# People use these names for each other.
_ALIKE = [
    {"Cup", "Mug"},
    {"Pan", "Pot", "Kettle"},
    {"Knife", "ButterKnife"},
    {"Pen", "Pencil"},
    {"Spoon", "Ladle"},
    {"Cloth", "HandTowel"},
    {"Box", "TissueBox"},
    {"SaltShaker", "PepperShaker"},
]


def names_of(label: str) -> tuple[str, ...]:
    return in_words(label).lower(), *_SYNONYMS.get(label, ())


def _plural(name: str) -> str:
    if name.endswith(("ato", "x", "ch", "sh", "ss")):
        return name + "es"
    return re.sub("(?<=l)f$|(?<=ni)fe$|(?<=oa)f$", "ve", name) + "s"


_EXACT = {name: (label,) for label in CLASSES if not label.endswith(SLICED) for name in names_of(label)}
_SINGULARS = {form: name for name in _EXACT | _VAGUE for form in (_plural(name), name + "s", name)}
_NAME = re.compile(rf"\b({'|'.join(sorted(_SINGULARS, key=len, reverse=True))})\b")
WORDS = LANDMARKS | {word for name in _SINGULARS for word in name.split()}


class Mention(NamedTuple):
    name: str  # a synonym gives way to the class's own name
    labels: tuple[str, ...]
    start: int
    end: int


def mentions(text: str) -> list[Mention]:
    """The longest names win: a tissue box is not a box."""
    found: list[Mention] = []
    for match in _NAME.finditer(text):
        name = _SINGULARS[match[0]]
        if name in _GENERAL and not _PLAIN_WORD.search(text[: match.start()]):
            continue
        labels = _VAGUE.get(name) or _EXACT[name]
        own = name if name in _VAGUE else names_of(labels[0])[0]
        is_plural = match[0] not in (name, "keys", "tissues")
        found.append(Mention(_plural(own) if is_plural else own, labels, *match.span()))
    return found


def class_called(name: str) -> str:
    """Empty unless that is the whole name of just one class."""
    return _EXACT.get(name, ("",))[0]


def classes_named(text: str) -> set[str]:
    return {label for mention in mentions(text) for label in mention.labels}


def in_own_names(text: str) -> str:
    for mention in reversed(mentions(text)):
        text = text[: mention.start] + mention.name + text[mention.end :]
    return text


def with_alike(labels: set[str]) -> set[str]:
    return labels.union(*(group for group in _ALIKE if group & labels))
