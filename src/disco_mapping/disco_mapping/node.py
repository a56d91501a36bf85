"""The mapping node: semantic points and depth in; the semantic map, the occupancy map and queries out."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from disco_interfaces import msg
from disco_interfaces.srv import GetSemanticMap, LoadMap, QueryMap, SaveMap
from rclpy.node import Node
from std_srvs.srv import Trigger

from disco_core.errors import BadInput
from disco_core.files import MAPS_FOLDER
from disco_core.findings import Finding, Level
from disco_core.records import ROBOT, BodyCapabilities, PerceptionCapabilities, stamp_of
from disco_core.ros import acting, sensing, topics
from disco_core.ros.gathering import when_capable
from disco_core.ros.health import start_diagnostics, start_heartbeat
from disco_core.ros.runtime import parameter, settings_of, spin
from disco_mapping.keeper import Keeper

_MAP_PERIOD = 0.2  # seconds; the whole map is for viewers, so it stays out of the control loop


class MappingNode(Node):
    keeper: Keeper

    def __init__(self, **options: Any) -> None:
        super().__init__("mapping", **options)
        self.settings = settings_of(self)
        self._folder = parameter(self, "maps_folder", MAPS_FOLDER, "of save_map and load_map")
        self._semantic, self._occupancy = topics.SEMANTIC_MAP.publisher(self), topics.MAP.publisher(self)
        self._has_changed, self._fault = False, ""
        self._delays: list[float] = []  # of the depth images since the last report
        self._window: Any = None  # the last that was published
        when_capable(self, self._start, self._note_body)

    def _note_body(self, body: BodyCapabilities) -> None:
        if body.body != ROBOT:  # a simulator says it once, so this is another, in a new world
            self._reset()

    def _start(self, body: BodyCapabilities, perception: PerceptionCapabilities) -> None:
        self.keeper, self._frame = Keeper(body, perception, self.settings, Path(self._folder)), body.map_frame
        topics.POINTS.subscribe(self, self._guarded(self._fuse))
        if body.senses_depth:
            topics.DEPTH_VIEW.subscribe(self, self._guarded(self._sense))
            start_heartbeat(self)
            start_diagnostics(self, self._examine)
        self.create_timer(_MAP_PERIOD, self._show)
        self.create_service(QueryMap, "query_map", self._query)
        self.create_service(GetSemanticMap, "get_semantic_map", self._whole)
        self._serve(SaveMap, "save_map", lambda it: f"saved {self.keeper.save(it.name, it.nav2)}")
        self._serve(LoadMap, "load_map", self._load)
        self._serve(Trigger, "reset", self._reset)

    def _guarded(self, update: Callable[[Any], None]) -> Callable[[Any], None]:
        """A pose past the map's limit must not end the node, or the map could not be saved."""

        def callback(message: Any) -> None:
            try:
                update(message)
                self._has_changed, self._fault = True, ""
            except BadInput as error:
                self._fault = str(error)

        return callback

    def _fuse(self, message: Any) -> None:
        """Points that come again are answered again, but count once."""
        if not 0 < stamp_of(message) <= self.keeper.mapper.stamp:
            self._window = sensing.window_msg(
                self.keeper.mapper.update(sensing.points_of(message)), self._frame
            )
        self._semantic.publish(self._window)

    def _sense(self, message: Any) -> None:
        self.keeper.sense(*sensing.depth_view_of(message))
        self._delays.append((self.get_clock().now().nanoseconds - stamp_of(message)) / 1e6)

    def _examine(self) -> Iterator[Finding]:
        delays, self._delays = self._delays, []
        figures = ("frames_per_second", len(delays)), ("greatest_delay_ms", round(max(delays, default=0), 1))
        fault = self._fault or ("" if delays else "no depth has come from the bridge")
        yield Finding("mapping", Level.ERROR if fault else Level.OK, fault or "fine", figures)

    def _show(self) -> None:
        if self._has_changed:
            self._has_changed, mapper = False, self.keeper.mapper
            self._occupancy.publish(sensing.occupancy_msg(*mapper.occupancy(), mapper.stamp, self._frame))

    def _query(self, request: QueryMap.Request, _: QueryMap.Response) -> QueryMap.Response:
        try:
            places, reason = self.keeper.mapper.places(request.query)
            return QueryMap.Response(places=[msg.Place(**it._asdict()) for it in places], error_msg=reason)
        except BadInput as error:
            return QueryMap.Response(error_msg=str(error))

    def _whole(self, *_: Any) -> GetSemanticMap.Response:
        return GetSemanticMap.Response(map=sensing.window_msg(self.keeper.mapper.whole(), self._frame))

    def _serve(self, service: Any, name: str, do: Callable[[Any], str]) -> None:
        def answer(request: Any, _: Any) -> Any:
            try:
                return service.Response(success=True, message=do(request))
            except (BadInput, OSError) as error:
                return service.Response(message=str(error))

        self.create_service(service, name, answer)

    def _load(self, request: LoadMap.Request) -> str:
        file = self.keeper.load(request.name, acting.pose_of(request.start_pose))
        return self._announce(f"loaded {file}")

    def _reset(self, *_: Any) -> str:
        self.keeper.reset()
        return self._announce("the map is empty")

    def _announce(self, answer: str) -> str:
        self._window, self._has_changed = self._whole().map, True
        self._semantic.publish(self._window)
        return answer


def main() -> None:
    spin(MappingNode, in_lock_step=True)
