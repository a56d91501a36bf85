"""What each verb does to a target that has been found. Each says whether it worked."""

from collections.abc import Callable

import numpy as np

from disco_control.approach import approach, attempt, is_at_hand, travel
from disco_control.containers import close, leave_open, open_up
from disco_control.coverage import ACROSS
from disco_control.instance import Instance
from disco_control.robot import Behaviour, Robot
from disco_control.routes import State
from disco_control.stances import nearby
from disco_core.commands import Touch
from disco_core.tasks import Verb
from disco_core.vocabulary import Affordance

_BORNE_OUT = 0.65  # the certainty at which a thing in the hand is kept, whatever else may turn up
_TAP_STANCES = 4
_TAP_RANGE = 0.75  # metres from the middle of a basin


def _uncover(robot: Robot, target: Instance) -> Behaviour[bool]:
    return (yield from open_up(robot, target.inside)) if target.inside else True


def _go_to(robot: Robot, target: Instance) -> Behaviour[bool]:
    """A fixed camera may lose sight of a thing on the way to it, so a sure one needs no last look."""
    if len(robot.pitches) == 1 and target.certainty(robot.label_of(target)) >= _BORNE_OUT:
        return (yield from travel(robot, lambda: nearby(robot, target.box))) and robot.will_do(target)
    return (yield from approach(robot, target.inside or target, None, []))


def _pick_up(robot: Robot, target: Instance) -> Behaviour[bool]:
    """A thing that proves in the hand to be something else is put back."""
    is_known = target.is_proven or target.was_handled or not robot.instances.is_fallible
    if not ((yield from _uncover(robot, target)) and (yield from attempt(robot, Touch.PICK_UP, target))):
        return False
    if robot.settings.check_in_hand and not is_known:
        target.seen_in_hand(robot.latest.detections.held)
        is_borne_out = target.certainty(robot.held) >= _BORNE_OUT or robot.will_do(target)
        if not is_borne_out and (yield from put_back(robot, target)):
            return False
    target.prove(robot.held)
    return True


def put_back(robot: Robot, load: Instance) -> Behaviour[bool]:
    """In the container, or on the furniture, where it was found."""
    assert load.origin
    container, place = load.origin

    def gap(holder: Instance) -> float:
        return float(np.linalg.norm(holder.points - place, axis=1).min()) - 0.3 * holder.certainty(
            holder.label
        )

    surfaces = [it for it in robot.instances.all if it.is_surface and not it.is_portable]
    for holder in [container] if container else sorted(surfaces, key=gap)[:2]:
        if (yield from _put(robot, holder)):
            return True
    return False


def _slice(robot: Robot, target: Instance) -> Behaviour[bool]:
    return (yield from _uncover(robot, target)) and (yield from attempt(robot, Touch.SLICE, target))


def _put(robot: Robot, target: Instance) -> Behaviour[bool]:
    is_shut = target.was_opened or target.has_door(robot.label_of(target))
    if is_shut and robot.settings.interaction_affordance and not (yield from open_up(robot, target)):
        return False
    return (yield from _uncover(robot, target)) and (yield from attempt(robot, Touch.PUT, target, tries=1))


def _toggle_on(robot: Robot, target: Instance) -> Behaviour[bool]:
    if target.is_on:
        return (yield from _go_to(robot, target))
    if target.is_open:
        yield from close(robot, target)
    # One try: the likeliest cause of a failure is that this lamp is on already.
    return (yield from attempt(robot, Touch.TOGGLE_ON, target, tries=1))


def _toggle_off(robot: Robot, target: Instance) -> Behaviour[bool]:
    return (yield from attempt(robot, Touch.TOGGLE_OFF, target, tries=1 + target.is_on))


def _shut_inside(robot: Robot, appliance: Instance, run: bool) -> Behaviour[bool]:
    """Puts what is held inside, shuts the door, runs it if asked to, and takes the thing back."""
    load = robot.carried
    if not (
        load
        and (yield from open_up(robot, appliance))
        and (yield from attempt(robot, Touch.PUT, appliance, tries=1))
    ):
        return False
    treated = yield from close(robot, appliance)
    if run and treated:
        treated = yield from attempt(robot, Touch.TOGGLE_ON, appliance)
        if treated:
            yield from attempt(robot, Touch.TOGGLE_OFF, appliance)
    yield from open_up(robot, appliance, in_place=True)
    return (yield from attempt(robot, Touch.PICK_UP, load)) and treated


def _tap_of(robot: Robot, basin: Instance) -> Instance | None:
    gaps = {tap: np.linalg.norm(tap.centre - basin.centre) for tap in robot.instances.of("Faucet")}

    def doubt(tap: Instance) -> float:
        return float(gaps[tap]) - tap.certainty(tap.label) - 0.3 * (tap in robot.instances.in_view)

    return min((tap for tap in gaps if gaps[tap] < _TAP_RANGE), key=doubt, default=None)


def _go_to_tap(robot: Robot, basin: Instance) -> Behaviour[Instance | None]:
    """To where both are at hand. Which is its tap is decided anew at each stance."""
    tried: list[State] = []
    while len(tried) < _TAP_STANCES:
        count = len(tried)
        yield from approach(robot, basin, Touch.PUT, tried, _tap_of(robot, basin), most=count + 1)
        if len(tried) == count or not robot.will_do(basin):
            return None
        if not _tap_of(robot, basin):
            yield from robot.tilt_to(ACROSS)
        if (tap := _tap_of(robot, basin)) and is_at_hand(robot, basin) and is_at_hand(robot, tap):
            break
    return _tap_of(robot, basin)


def _clean(robot: Robot, basin: Instance) -> Behaviour[bool]:
    if not ((load := robot.carried) and (tap := (yield from _go_to_tap(robot, basin)))):
        return False
    if not (yield from attempt(robot, Touch.PUT, basin, tries=1)):
        return False
    if tap.is_on:
        yield from attempt(robot, Touch.TOGGLE_OFF, tap)
    rinsed = yield from attempt(robot, Touch.TOGGLE_ON, tap, also=basin)
    if rinsed:
        yield from attempt(robot, Touch.TOGGLE_OFF, tap)
    return (yield from attempt(robot, Touch.PICK_UP, load)) and rinsed


# For each verb: the affordance that its targets need, whether the hand must be full, and the skill.
SKILLS: dict[Verb, tuple[Affordance | None, bool | None, Callable[[Robot, Instance], Behaviour[bool]]]] = {
    Verb.GO_TO: (None, None, _go_to),
    Verb.PICK_UP: (Affordance.PICK_UP, False, _pick_up),
    Verb.PUT: (Affordance.PUT, True, _put),
    Verb.SLICE: (Affordance.SLICE, True, _slice),
    Verb.OPEN: (Affordance.OPEN, None, leave_open),
    Verb.CLOSE: (None, None, close),
    Verb.TOGGLE_ON: (Affordance.TOGGLE, None, _toggle_on),
    Verb.TOGGLE_OFF: (Affordance.TOGGLE, None, _toggle_off),
    Verb.HEAT: (Affordance.HEAT, True, lambda robot, target: _shut_inside(robot, target, run=True)),
    Verb.COOL: (Affordance.COOL, True, lambda robot, target: _shut_inside(robot, target, run=False)),
    Verb.CLEAN: (Affordance.CLEAN, True, _clean),
}
