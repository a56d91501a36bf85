"""Model-written phrases from which the parser's extra training sentences are made."""

from disco_core.tasks import TaskType


def _lines(text: str) -> tuple[str, ...]:
    return tuple(" ".join(phrase.split()) for phrase in text.split("|"))


# {o} is the object, {p} its destination with a preposition, {m} the carrier.
TASKS = {
    TaskType.PLACE: _lines(
        """put the {o} {p} | put a {o} {p} | move the {o} {p} | place my {o} {p} | leave the {o} {p} |
        take the {o} and put it {p} | drop a {o} {p} | find a {o} and set it {p} | the {o} goes {p}"""
    ),
    TaskType.PLACE_TWO: _lines(
        "put two {o}s {p} | put both {o}s {p} | move 2 {o}s {p} | place a pair of {o}s {p}"
    ),
    TaskType.EXAMINE: _lines(
        """examine the {o} under the lamp | look at a {o} in the light | carry the {o} to the light |
        pick up the {o} and turn on the lamp | inspect my {o} by lamplight"""
    ),
    TaskType.CLEAN: _lines(
        """put a clean {o} {p} | wash the {o} and put it {p} | rinse a {o}, then leave it {p} |
        place a washed {o} {p}"""
    ),
    TaskType.HEAT: _lines(
        """put a heated {o} {p} | heat the {o} and put it {p} | warm up a {o}, then leave it {p} |
        place a hot {o} {p}"""
    ),
    TaskType.COOL: _lines(
        """put a chilled {o} {p} | cool the {o} and put it {p} | chill a {o}, then leave it {p} |
        place a cold {o} {p}"""
    ),
    TaskType.STACK: _lines(
        """put a {m} with a {o} in it {p} | put the {o} in the {m} and put the {m} {p} |
        move the {m} holding a {o} {p}"""
    ),
}
SLICES = _lines("slice of {} | {} slice | sliced {} | piece of {}")

POLITE = _lines(
    """please {} | {} please | {}, thanks | could you {}? | can you please {} | robot, {} |
    I want you to {} | would you mind, {} | hey, {}! | I'd like you to {} | don't forget to {}"""
)
NEGATIONS = _lines(
    """don't {} | do not {} | never {} | dont {} | please don't {} | you must not {} | you shouldn't {} |
    don\u2019t {} | there is no need to {} | make sure not to {} | stop, do not {}"""
)
JOINS = _lines("{} and {} | {}, then {} | {} and then {} | {}. After that, {} | first {}, next {} | {}. {}")
SINGLE_STEPS = _lines(
    """go to the {} | find my {} | open the {} | close the {} | pick up the {} | turn on the {} |
    turn off the {} | where is the {}? | walk to the {} | bring me a {} | grab the {} | slice the {} |
    {} | the {}"""
)
OTHER_DEEDS = _lines(
    """eat the {} | break the {} | buy a {} | paint the {} blue | repair the {} | order a new {} |
    sell my {} | count the {}s | set fire to the {} | draw a {} | how much is a {}? | I like the {} |
    throw the {} at me | is the {} clean? | the {} is broken | weigh the {} | kick the {} |
    who took my {}? | dust the {}"""
)
OTHER_REQUESTS = _lines(
    """order a pizza | what time is it? | tell me a joke | play some music | call my mother | hello |
    hi there | thank you | how are you today? | what is the weather like | book a flight to Rome |
    write a poem | yes | no | walk the dog | feed the cat | mow the lawn | do my homework |
    sing a song | send an email | set a timer | vacuum the floor | do the laundry | make the bed |
    lock the front door | drive me to work | fly to the moon | iron my shirt | make me a sandwich |
    dance | stop | help | do something | test | good morning | pay the bills |
    the quick brown fox jumps over the lazy dog | lorem ipsum dolor sit amet | what is two plus two |
    goodbye | who won the game last night | translate this into French | it is raining outside |
    I am hungry | put it there | water the garden | take a photo | clean the house | open the window |
    solve world hunger | put the | 12345"""
)
UNKNOWN_THINGS = _lines(
    """elephant | zebra | tiger | cat | dog | baby | horse | hamster | goldfish | dragon | unicorn |
    spider | banana | orange | carrot | onion | cheese | pizza | steak | lemon | grapes | cucumber |
    cake | cookie | rice | yoghurt | shoe | sock | hat | jacket | umbrella | wallet | backpack |
    glove | scarf | guitar | piano | violin | drum | hammer | screwdriver | drill | ladder | scissors |
    stapler | toothbrush | razor | comb | hair dryer | pill | bicycle | car | truck | rocket | boat |
    skateboard | camera | headphones | charger | printer | battery | doll | teddy bear | brick | rock |
    tree | flower | moon | cloud | coin | passport | gun | sword | broom | toaster"""
)
UNKNOWN_PLACES = _lines(
    """garage | garden | attic | car | dishwasher | washing machine | mailbox | swimming pool |
    fireplace | balcony | roof | backpack | piano | aquarium | ocean | volcano | spaceship | basement |
    stairs | suitcase | pocket | floor"""
)
