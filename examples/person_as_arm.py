"""A `manipulate` server that asks a person to be the arm. Replace `_act` with your arm's code.

python examples/person_as_arm.py --ros-args -r __ns:=/disco
"""

import select
import sys
from typing import Any

from disco_interfaces.action import Manipulate
from rclpy.node import Node

from disco_core.ros.runtime import spin
from disco_core.ros.waiting import OneAtATime, Waiter
from disco_core.vocabulary import in_words

WORDS = {"pick_up": "put on the robot", "put": "take the load off the robot, and put it in or on"}


def has_typed() -> bool:
    return bool(select.select([sys.stdin], [], [], 0)[0])


class PersonAsArm(Node):
    def __init__(self) -> None:
        super().__init__("person_as_arm")
        self._waiter = Waiter(self)
        self._server = OneAtATime(self._waiter, Manipulate, "manipulate", self._act)

    async def _act(self, handle: Any) -> Manipulate.Result:
        goal, point = handle.request, handle.request.point.point
        deed = WORDS.get(goal.verb, goal.verb.replace("toggle_", "switch "))
        place = f"{point.x:.1f} m ahead of it, {point.y:.1f} m to its left and {point.z:.1f} m up"
        print(f"Please {deed} the {in_words(goal.label)}, {place}. Done? [y/n]", flush=True)
        # A real arm must stop on a cancel too: that is how every safety stop reaches it.
        await self._waiter.until(
            lambda: has_typed() or handle.is_cancel_requested, lambda: "you", float("inf")
        )
        if handle.is_cancel_requested or not sys.stdin.readline().strip().lower().startswith("y"):
            return Manipulate.Result(error_code=Manipulate.Result.FAILED, error_msg="it was not done")
        return Manipulate.Result()


if __name__ == "__main__":
    spin(PersonAsArm)
