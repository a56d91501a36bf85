"""The task node: serves `execute_task` by sending subgoals to control."""

import math
from typing import Any

from disco_interfaces.action import ExecuteSubgoal, ExecuteTask
from rclpy.action import ActionClient
from rclpy.node import Node
from std_srvs.srv import SetBool

from disco_core.errors import BadInput
from disco_core.geometry import Transform
from disco_core.intents import TaskState
from disco_core.records import ROBOT, VIEW_FRAME, BodyCapabilities, PerceptionCapabilities, stamp_of
from disco_core.ros import acting, sensing, topics
from disco_core.ros.gathering import SameStamp, when_capable
from disco_core.ros.health import start_heartbeat
from disco_core.ros.runtime import parameter, settings_of, spin
from disco_core.ros.waiting import SELDOM, OneAtATime, Silence, Waiter
from disco_core.tasks import CONFIRMING, Code, Subgoal, SubgoalResult, TaskRequest, TaskResult
from disco_task.goals.following import Following, View, load_predictor
from disco_task.goals.priming import PrimedPlan, plan_for
from disco_task.interpreter import Interpreter, understand
from disco_task.language import MAX_SENTENCE
from disco_task.memory import Memory
from disco_task.parser import Parser
from disco_task.planner import Plan
from disco_task.scripts import Exploring, GoingTo, Script

_CONTROL = "execute_subgoal"
_TO_ANSWER = 600.0  # seconds; a goal that no one confirms is dropped


class TaskNode(Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("task", **options)
        self.settings = settings_of(self)
        weights = parameter(self, "parser", "", "a file from `disco train parser`; empty for the shipped one")
        self.interpreter, self.memory = Interpreter(Parser.load(weights)), Memory()
        self._predictor_file = parameter(
            self, "goal_predictor", "", "a file from `disco train goal-predictor`"
        )
        self._predictions = topics.PREDICTED_GOAL.publisher(self)
        self._views: SameStamp | None = None  # from the first directions on, since images are costly to take
        self._view_messages: tuple[Any, ...] = ()
        self._answers: list[bool] | None = None  # while it waits for one
        self.create_service(SetBool, "confirm", self._hear_answer)
        self._states, self._stamp = topics.TASK_STATE.publisher(self), 0
        topics.BODY_STATE.subscribe(self, self._note_hand)
        self._waiter = Waiter(self, SELDOM)
        self._control = ActionClient(self, ExecuteSubgoal, _CONTROL)
        when_capable(self, self._start, self._note_body)

    def _note_hand(self, state: Any) -> None:
        self.memory.held, self._stamp = state.held, max(self._stamp, stamp_of(state))

    def _note_body(self, body: BodyCapabilities) -> None:
        self.body = body

    def _note_view(self, *messages: Any) -> None:
        self._view_messages = messages
        self._waiter.wake()

    def _view(self) -> View:
        detections, depth, *frame = self._view_messages
        return (sensing.frame_of(*frame), sensing.detections_of(detections), sensing.image_of(depth))

    def _hear_answer(self, request: SetBool.Request, _: SetBool.Response) -> SetBool.Response:
        if self._answers is None:
            return SetBool.Response(message="no goal is waiting for an answer")
        self._answers.append(request.data)
        self._waiter.wake()
        return SetBool.Response(success=True)

    def _start(self, body: BodyCapabilities, perception: PerceptionCapabilities) -> None:
        self.body, self.perception = body, perception
        if body.body == ROBOT:
            start_heartbeat(self)
        self._server = OneAtATime(self._waiter, ExecuteTask, "execute_task", self._execute)
        self._own = ActionClient(self, ExecuteTask, "execute_task")
        topics.GOAL_POSE.subscribe(self, self._go_to)
        self.get_logger().info("ready for goals on execute_task")

    def _go_to(self, goal: Any) -> None:
        """From rviz. It becomes a task, so that it is rejected while another runs."""
        if goal.header.frame_id not in (self.body.map_frame, VIEW_FRAME):
            self.get_logger().warning(
                f"a goal pose must be in {self.body.map_frame}, not {goal.header.frame_id!r}"
            )
            return
        at, q = goal.pose.position, goal.pose.orientation
        place = Transform((at.x, at.y, 0.0), (q.x, q.y, q.z, q.w)).pose
        self._own.send_goal_async(acting.request_msg(TaskRequest(place=place)))

    def _plan(self, request: TaskRequest) -> Plan | Script:
        if request.confirm and not request.are_directions:
            raise BadInput("only the goals of directions can be confirmed")
        if request.place:
            return GoingTo(request.place)
        if request.explore:
            return Exploring(request.explore)
        if request.are_directions:
            return Following(request, load_predictor(self._predictor_file), self.body, self._view)
        chain = understand(request, lambda: self.interpreter, self.memory.antecedents)
        given = chain, self.body, self.perception, self.settings, self.memory
        return plan_for(given, self._view, self._predictor_file)

    async def _execute(self, handle: Any) -> ExecuteTask.Result:
        def tell(*state: Any) -> None:
            sentence = handle.request.sentence[:MAX_SENTENCE]
            self._states.publish(acting.task_state_msg(TaskState(self._stamp, sentence, *state)))

        try:
            plan = self._plan(acting.request_of(handle.request))
            while isinstance(step := await self._next(plan), Subgoal):
                handle.publish_feedback(acting.progress_msg(plan.progress()))
                tell(plan.subgoals, plan.current)
                try:
                    outcome = await self._ask(plan, handle) or await self._delegate(step, plan, handle)
                except Silence as error:
                    outcome = SubgoalResult(Code.STOPPED, str(error))
                self._stamp = max(self._stamp, outcome.map_stamp)
                plan.report(outcome)
        except (BadInput, Silence) as error:
            tell((), 0, True, str(error))
            code = Code.REFUSED if isinstance(error, BadInput) else Code.STOPPED
            return acting.task_result_msg(TaskResult(code, str(error)))
        tell(plan.subgoals, plan.current, True, step.message)
        return acting.task_result_msg(step)

    async def _next(self, plan: Plan | Script) -> Subgoal | TaskResult:
        if not isinstance(plan, Following | PrimedPlan):
            return plan.next()
        views = self._views = self._views or SameStamp(
            self, (topics.DETECTIONS, topics.DEPTH, *topics.FRAME), self._note_view
        )
        stamp = self._stamp
        await self._waiter.until(
            lambda: self._view_messages and stamp_of(self._view_messages[0]) >= stamp,
            lambda: views.missing(stamp),
            when_late=views.check_publishers,
        )
        step = plan.next()
        if isinstance(plan, Following) and plan.predicted:
            self._predictions.publish(acting.predicted_goal_msg(plan.predicted, self.body.map_frame))
        return step

    async def _ask(self, plan: Plan | Script, handle: Any) -> SubgoalResult | None:
        """Gives the outcome if the answer is no."""
        if not (handle.request.confirm and isinstance(plan, Following) and plan.predicted):
            return None
        answers = self._answers = list[bool]()
        handle.publish_feedback(acting.progress_msg(plan.progress(f"{CONFIRMING}: {plan.goal_in_words}")))
        try:
            await self._waiter.until(
                lambda: answers or handle.is_cancel_requested, lambda: "confirm", _TO_ANSWER
            )
        finally:
            self._answers = None
        return SubgoalResult(Code.CANCELED, "its goal was turned down") if answers[:1] == [False] else None

    async def _delegate(self, subgoal: Subgoal, plan: Plan | Script, handle: Any) -> SubgoalResult:
        if handle.is_cancel_requested:
            return SubgoalResult(Code.CANCELED, "it was canceled")

        def relay(message: Any) -> None:
            if is_running:
                handle.publish_feedback(
                    acting.progress_msg(plan.progress(message.feedback.phase, message.feedback.steps))
                )

        is_running = True
        try:
            # A subgoal may take any time: control gives up by itself when its inputs fall silent.
            result = await self._waiter.carry_out(
                self._control,
                acting.subgoal_msg(subgoal),
                _CONTROL,
                handle,
                math.inf,
                feedback_callback=relay,
            )
        finally:
            is_running = False
        return acting.subgoal_result_of(result)


def main() -> None:
    spin(TaskNode, in_lock_step=True)
