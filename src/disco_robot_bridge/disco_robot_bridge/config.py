"""A robot's parameter file; docs/robots.md describes it."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from disco_core.documents import Entry, find_document, read_document
from disco_core.files import MAPS_FOLDER

SHIPPED = Path(__file__).parent / "robots"
SLACK = 0.15  # seconds between a depth image and its colour image
TRANSPORT = re.compile("/compressed(Depth)?$")


def _absolute(name: str) -> str:
    """The nodes have a namespace of their own, which a relative name would fall into."""
    if not re.fullmatch(r"/?([A-Za-z_]\w{0,80}/){0,10}[A-Za-z_]\w{0,80}", name, re.ASCII):
        raise ValueError(f"{name[:80]!r} is no ROS name, such as /camera/image_raw")
    return "/" + name.removeprefix("/")


Name = Annotated[str, AfterValidator(_absolute)]
OptionalName = Annotated[str, AfterValidator(lambda name: name and _absolute(name))]


class RobotConfig(Entry):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    color: Name = Field(description="the colour images; a name that ends in /compressed is read as such")
    depth: Name = Field(description="the depth images; likewise /compressedDepth")
    radius: float = Field(ge=0.05, le=2, description="metres, around all of the robot and its load")
    height: float = Field(ge=0.1, le=1.8, description="metres; it passes under what is higher")

    color_info: OptionalName = Field(default="", description="by default, camera_info beside the images")
    depth_info: OptionalName = Field(default="", description="likewise")
    depth_scale: float = Field(default=0.0, ge=0, description="metres for a unit of depth; 0 for REP 118's")
    reliable_images: bool = Field(default=False, description="if best effort loses too many")
    slack: float = Field(default=SLACK, ge=0, le=2, description="seconds allowed between colour and depth")
    odom: Name = Field(default="/odom", description="its frames are taken as the odom and base frames")
    tf: Name = Field(default="/tf", description="with _static added, the static transforms")
    map_frame: str = Field(default="", description="by default map, if TF has it at the start, and else odom")
    floor: float = Field(default=0.0, ge=-2, le=2, description="its height there, if no base_footprint is")

    cmd_vel: Name = Field(default="/cmd_vel", description="of the base")
    enable_stamped_cmd_vel: bool = Field(default=False, description="TwistStamped, not Twist")
    max_speed: float = Field(default=0.25, ge=0.05, le=1, description="metres a second")
    max_turn: float = Field(default=0.8, ge=0.2, le=2, description="radians a second")
    nav2: OptionalName = Field(default="", description="the NavigateToPose action, for long legs")
    timeout: float = Field(
        default=0.45, ge=0.15, le=3, description="seconds of silence that end a task; a third of it brakes"
    )
    task_time: float = Field(default=900.0, ge=1, le=86400, description="seconds after which a task is ended")
    start_clearance: float = Field(
        default=0.0, ge=0, le=2, description="metres of floor around the start that you have seen to be clear"
    )

    tilt_action: OptionalName = Field(default="", description="the FollowJointTrajectory action of the head")
    tilt_joint: str = Field(default="", description="the joint that tilts the camera; it is level at 0")
    tilt_sign: int = Field(default=1, ge=-1, le=1, description="-1 if negative positions look down")
    manipulate: OptionalName = Field(default="", description="the arm's action; by default, in our namespace")
    reach: float = Field(default=1.0, ge=0.6, le=3, description="metres: how near it goes to a thing")

    detector: str = Field(default="", description="a transformers model or its folder; by default DETR")
    switches: str = Field(default="", description="of the agent: NAME=VALUE, with commas between")
    maps_folder: str = Field(default=MAPS_FOLDER, min_length=1, description="of save_map and load_map")
    use_sim_time: bool = Field(default=False, description="follow /clock")
    test_robot: bool = Field(default=False, description="keep to loopback, and see with the shipped weights")

    @model_validator(mode="after")
    def _fits_together(self) -> "RobotConfig":
        if bool(self.tilt_action) != bool(self.tilt_joint) or not self.tilt_sign:
            raise ValueError(
                "a tilting camera needs both tilt_action and tilt_joint, and a tilt_sign of 1 or -1"
            )
        if self.reach < self.radius + 0.5:
            raise ValueError("reach counts from the middle of the base, and must be 0.5 m over the radius")
        return self

    @property
    def info_topics(self) -> tuple[str, str]:
        """Of the colour, and of the depth."""
        color, depth = (TRANSPORT.sub("", it).rpartition("/")[0] for it in (self.color, self.depth))
        return self.color_info or f"{color}/camera_info", self.depth_info or f"{depth}/camera_info"


def load_config(name_or_file: str) -> RobotConfig:
    return read_document(find_document(name_or_file, SHIPPED, "robot"), RobotConfig, "robot file")
