"""The mapping node: semantic points in; the semantic map, the occupancy map and queries out."""

from typing import Any

from disco_interfaces import msg
from disco_interfaces.srv import GetSemanticMap, QueryMap
from rclpy.node import Node

from disco_core.errors import BadInput
from disco_core.records import BodyCapabilities, PerceptionCapabilities
from disco_core.ros import sensing, topics
from disco_core.ros.runtime import settings_of, spin
from disco_core.ros.waiting import when_capable
from disco_mapping.mapper import Mapper

_MAP_PERIOD = 0.2  # seconds; the whole map is for viewers, so it stays out of the control loop


class MappingNode(Node):
    mapper: Mapper

    def __init__(self, **options: Any) -> None:
        super().__init__("mapping", **options)
        self.settings = settings_of(self)
        self._semantic, self._occupancy = topics.SEMANTIC_MAP.publisher(self), topics.MAP.publisher(self)
        self._shown_stamp = 0
        when_capable(self, self._start)

    def _start(self, body: BodyCapabilities, perception: PerceptionCapabilities) -> None:
        self.mapper = Mapper(perception, body.radius, self.settings)
        topics.POINTS.subscribe(self, self._fuse)
        self.create_timer(_MAP_PERIOD, self._show)
        self.create_service(QueryMap, "query_map", self._query)
        self.create_service(GetSemanticMap, "get_semantic_map", self._whole)

    def _fuse(self, message: Any) -> None:
        self._semantic.publish(sensing.window_msg(self.mapper.update(sensing.points_of(message))))

    def _show(self) -> None:
        if self.mapper.stamp != self._shown_stamp:
            self._shown_stamp = self.mapper.stamp
            self._occupancy.publish(sensing.occupancy_msg(self.mapper.whole()))

    def _query(self, request: QueryMap.Request, _: QueryMap.Response) -> QueryMap.Response:
        try:
            places, reason = self.mapper.places(request.query)
            return QueryMap.Response(places=[msg.Place(**it._asdict()) for it in places], error_msg=reason)
        except BadInput as error:
            return QueryMap.Response(error_msg=str(error))

    def _whole(self, *_: Any) -> GetSemanticMap.Response:
        return GetSemanticMap.Response(map=sensing.window_msg(self.mapper.whole()))


def main() -> None:
    spin(MappingNode)
