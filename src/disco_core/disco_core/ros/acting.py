"""Commands, subgoals and tasks, to and from the messages of their actions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from disco_interfaces import msg
from disco_interfaces.action import Act, ExecuteSubgoal, ExecuteTask
from disco_interfaces.srv import Judge

from disco_core.commands import ActCode, ActResult, Command, Interact, Leg, Move, Tilt, Touch, Turn
from disco_core.errors import BadInput, known_name
from disco_core.geometry import Pose, Vector
from disco_core.intents import Intent, PredictedGoal, TaskState
from disco_core.records import nanoseconds
from disco_core.ros.sensing import header, image_msg, image_of, point_msg, time_msg
from disco_core.tasks import (
    SUBGOAL_VERBS,
    TASK_TYPES,
    Candidate,
    Code,
    Subgoal,
    SubgoalResult,
    TaskParameters,
    TaskProgress,
    TaskRequest,
    TaskResult,
    Verdict,
)

_MOTIONS: dict[int, type[Move | Turn | Tilt]] = {
    Act.Goal.MOVE: Move,
    Act.Goal.TURN: Turn,
    Act.Goal.TILT: Tilt,
}


def _vector(point: Any) -> Vector:
    return point.x, point.y, point.z


def pose_of(numbers: Sequence[float]) -> Pose | None:
    """Of a field that may be left empty."""
    if len(numbers) not in (0, 3) or not all(abs(it) < 1e6 for it in numbers):
        raise BadInput("a pose is three finite numbers: x, y and yaw")
    return Pose(*numbers) if numbers else None


def command_msg(command: Command, stamp: int) -> Act.Goal:
    """`stamp` is that of the frame which a mask covers."""
    match command:
        case Interact(verb, label, point, mask, held_after):
            goal = Act.Goal(kind=Act.Goal.INTERACT, verb=verb.value, label=label, held_after=held_after)
            goal.point, goal.mask = point_msg(point), image_msg(mask * np.uint8(255), "mono8", stamp)
            return goal
        case Leg(waypoints, facing):
            return Act.Goal(kind=Act.Goal.LEG, leg=list(map(point_msg, waypoints)), amount=float(facing))
    kind = next(kind for kind, motion in _MOTIONS.items() if isinstance(command, motion))
    return Act.Goal(kind=kind, amount=float(command.amount))


def command_of(goal: Act.Goal) -> Command:
    if goal.kind in _MOTIONS:
        return _MOTIONS[goal.kind](goal.amount)
    if goal.kind == Act.Goal.LEG:
        return Leg(tuple(map(_vector, goal.leg)), goal.amount)
    if goal.kind != Act.Goal.INTERACT:
        raise BadInput(f"there is no kind of action {goal.kind}")
    mask = goal.mask
    if mask.encoding != "mono8" or mask.step < mask.width or len(mask.data) != mask.height * mask.step:
        raise BadInput("an interaction needs a whole mono8 mask")
    verb = Touch(known_name(goal.verb, Touch, "verb"))
    return Interact(verb, goal.label, _vector(goal.point), image_of(mask) > 0, goal.held_after)


def act_result_msg(result: ActResult) -> Act.Result:
    return Act.Result(error_code=int(result.code), error_msg=result.message, stamp=time_msg(result.stamp))


def act_result_of(message: Act.Result) -> ActResult:
    return ActResult(ActCode(message.error_code), message.error_msg, nanoseconds(message.stamp))


def subgoal_msg(subgoal: Subgoal) -> ExecuteSubgoal.Goal:
    return ExecuteSubgoal.Goal(
        verb=subgoal.verb.value,
        candidates=[msg.Candidate(label=c.label, weight=float(c.weight)) for c in subgoal.candidates],
        point=[point_msg(subgoal.point)] if subgoal.point else [],
        use_instances=list(subgoal.use_instances),
        avoid_instances=list(subgoal.avoid_instances),
        needed_later=list(subgoal.needed_later),
        begins_task=subgoal.begins_task,
        is_present=subgoal.is_present,
        facing=[] if subgoal.facing is None else [float(subgoal.facing)],
        max_steps=subgoal.max_steps,
        hints=list(map(point_msg, subgoal.hints)),
    )


def subgoal_of(goal: ExecuteSubgoal.Goal) -> Subgoal:
    return Subgoal(
        SUBGOAL_VERBS[known_name(goal.verb, SUBGOAL_VERBS, "verb")],
        tuple(Candidate(c.label, c.weight) for c in goal.candidates),
        next(map(_vector, goal.point), None),
        tuple(goal.use_instances),
        tuple(goal.avoid_instances),
        tuple(goal.needed_later),
        goal.begins_task,
        goal.is_present,
        next(iter(goal.facing), None),
        goal.max_steps,
        tuple(map(_vector, goal.hints)),
    )


def subgoal_result_msg(result: SubgoalResult) -> ExecuteSubgoal.Result:
    return ExecuteSubgoal.Result(
        error_code=int(result.code),
        error_msg=result.message,
        instance=result.instance,
        label=result.label,
        steps=result.steps,
        map_stamp=time_msg(result.map_stamp),
        discoveries=list(result.discoveries),
    )


def subgoal_result_of(m: ExecuteSubgoal.Result) -> SubgoalResult:
    return SubgoalResult(
        Code(m.error_code),
        m.error_msg,
        m.instance,
        m.label,
        m.steps,
        nanoseconds(m.map_stamp),
        tuple(m.discoveries),
    )


def parameters_msg(parameters: TaskParameters | None) -> msg.TaskParameters:
    if parameters is None:
        return msg.TaskParameters()
    return msg.TaskParameters(**{**vars(parameters), "task_type": parameters.task_type.value})


def parameters_of(m: msg.TaskParameters) -> TaskParameters | None:
    if not m.task_type:
        return None
    task_type = TASK_TYPES[known_name(m.task_type, TASK_TYPES, "task_type")]
    return TaskParameters(task_type, m.object_target, m.parent_target, m.mrecep_target, m.object_sliced)


def tasks_of(messages: list[msg.TaskParameters]) -> tuple[TaskParameters, ...]:
    return tuple(filter(None, map(parameters_of, messages)))


def request_msg(request: TaskRequest) -> ExecuteTask.Goal:
    return ExecuteTask.Goal(
        sentence=request.sentence,
        step_sentences=list(request.step_sentences),
        parameters=parameters_msg(request.parameters),
        best_guess=request.best_guess,
        place=list(map(float, request.place or ())),
        are_directions=request.are_directions,
        confirm=request.confirm,
        explore=request.explore,
    )


def request_of(goal: ExecuteTask.Goal) -> TaskRequest:
    return TaskRequest(
        goal.sentence,
        tuple(goal.step_sentences),
        parameters_of(goal.parameters),
        goal.best_guess,
        pose_of(goal.place),
        goal.are_directions,
        goal.confirm,
        goal.explore,
    )


def progress_msg(progress: TaskProgress) -> ExecuteTask.Feedback:
    return ExecuteTask.Feedback(**{**vars(progress), "subgoals": list(progress.subgoals)})


def progress_of(m: ExecuteTask.Feedback) -> TaskProgress:
    return TaskProgress(tuple(m.subgoals), m.current, m.phase, m.steps)


def task_result_msg(result: TaskResult) -> ExecuteTask.Result:
    return ExecuteTask.Result(
        error_code=int(result.code),
        error_msg=result.message,
        tasks=list(map(parameters_msg, result.tasks)),
        subgoals=list(result.subgoals),
        steps=result.steps,
    )


def task_result_of(m: ExecuteTask.Result) -> TaskResult:
    return TaskResult(Code(m.error_code), m.error_msg, tasks_of(m.tasks), tuple(m.subgoals), m.steps)


def task_state_msg(state: TaskState) -> msg.TaskState:
    message = msg.TaskState(header=header(state.stamp, ""), sentence=state.sentence, error_msg=state.error)
    message.subgoals, message.current, message.has_ended = (
        list(state.subgoals),
        state.current,
        state.has_ended,
    )
    return message


def task_state_of(m: msg.TaskState) -> TaskState:
    return TaskState(
        nanoseconds(m.header.stamp), m.sentence, tuple(m.subgoals), m.current, m.has_ended, m.error_msg
    )


def intent_msg(intent: Intent, map_frame: str) -> msg.Intent:
    return msg.Intent(
        header=header(intent.stamp, map_frame),
        wanted=list(intent.wanted),
        phase=intent.phase,
        action=intent.action,
        target=list(intent.target),
        certainty=float(intent.certainty),
        guesses=list(map(point_msg, intent.guesses)),
        path=list(map(point_msg, intent.path)),
        stance=list(map(float, intent.stance or ())),
    )


def intent_of(m: msg.Intent) -> Intent:
    places = tuple(map(_vector, m.guesses)), tuple(map(_vector, m.path)), pose_of(m.stance)
    return Intent(
        nanoseconds(m.header.stamp), tuple(m.wanted), m.phase, m.action, tuple(m.target), m.certainty, *places
    )


def predicted_goal_msg(predicted: PredictedGoal, map_frame: str) -> msg.PredictedGoal:
    return msg.PredictedGoal(
        header=header(predicted.stamp, map_frame),
        sentence=predicted.sentence,
        panorama=image_msg(predicted.panorama, "rgb8", predicted.stamp),
        odds=image_msg(predicted.odds, "32FC1", predicted.stamp),
        out_of_sight=predicted.out_of_sight,
        places=list(map(point_msg, predicted.places)),
        goal=[point_msg(predicted.goal)] if predicted.goal else [],
    )


def predicted_goal_of(m: msg.PredictedGoal) -> PredictedGoal:
    images, goal = (image_of(m.panorama), image_of(m.odds)), next(map(_vector, m.goal), None)
    return PredictedGoal(
        nanoseconds(m.header.stamp), m.sentence, *images, m.out_of_sight, tuple(map(_vector, m.places)), goal
    )


def verdict_msg(verdict: Verdict) -> Judge.Response:
    return Judge.Response(**{**vars(verdict), "actions": list(verdict.actions)}, success=verdict.success)


def verdict_of(m: Judge.Response) -> Verdict:
    return Verdict(m.conditions_met, m.conditions, m.failures, tuple(m.actions))
