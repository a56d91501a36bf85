"""One `traj_data.json`, in THOR's own axes and units. Fields that we do not use are ignored."""

from typing import Annotated, Literal

import numpy as np
from pydantic import (
    AfterValidator,
    AliasPath,
    BaseModel,
    BeforeValidator,
    Field,
    NonNegativeInt,
)

from disco_core.documents import ForeignEntry, spelling
from disco_core.geometry import Array
from disco_core.tasks import TaskParameters, TaskType
from disco_core.vocabulary import CLASSES
from disco_sim_bridge.alfred.rules import IMAGE_SIZE

MAX_OBJECTS = 1000
MAX_COORDINATE = 20  # metres

Metres = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Degrees = Annotated[float, Field(ge=-720, le=720)]
Class = Annotated[str, AfterValidator(lambda name: name and spelling(name, CLASSES, "class"))]
KindOfTask = Annotated[TaskType, BeforeValidator(lambda name: spelling(name, TaskType, "task_type"))]


class Position(BaseModel):
    x: Metres
    y: Metres
    z: Metres


class Rotation(BaseModel):
    x: Degrees
    y: Degrees
    z: Degrees


class Start(Position, ForeignEntry):
    rotation: Literal[0, 90, 180, 270]
    horizon: int = Field(ge=-30, le=60, multiple_of=15)
    rotate: bool = Field(True, alias="rotateOnTeleport")


class ObjectPose(BaseModel):
    name: str = Field(alias="objectName")
    position: Position
    rotation: Rotation


class Toggle(BaseModel):
    category: str = Field(alias="objectType")
    is_on: bool = Field(alias="isOn")


class Setup(ForeignEntry):
    scene_num: int
    random_seed: NonNegativeInt
    init_action: Start
    dirty_and_empty: bool = False
    object_toggles: list[Toggle]
    object_poses: list[ObjectPose] = Field(max_length=MAX_OBJECTS, fail_fast=True)


class Targets(ForeignEntry):
    object_target: Class
    parent_target: Class
    mrecep_target: Class
    toggle_target: Class
    object_sliced: bool


class Annotation(ForeignEntry):
    task_desc: str
    high_descs: list[str]


class ExpertStep(BaseModel):
    action: str = Field(validation_alias=AliasPath("api_action", "action"))
    subgoal: NonNegativeInt = Field(0, alias="high_idx")
    object_id: str = Field("", validation_alias=AliasPath("api_action", "objectId"))
    receptacle_id: str = Field("", validation_alias=AliasPath("api_action", "receptacleObjectId"))
    runs: list[tuple[NonNegativeInt, NonNegativeInt]] = Field(
        [], validation_alias=AliasPath("discrete_action", "args", "mask")
    )

    @property
    def target_id(self) -> str:
        return self.receptacle_id or self.object_id

    def mask(self) -> Array:
        """The target as real AI2-THOR drew it."""
        pixels = np.zeros(IMAGE_SIZE * IMAGE_SIZE, bool)
        for start, length in self.runs:
            pixels[start : start + length] = True
        return pixels.reshape(IMAGE_SIZE, IMAGE_SIZE)


class ExpertSubgoal(BaseModel):
    action: str = Field(validation_alias=AliasPath("discrete_action", "action"))


class Trajectory(ForeignEntry):
    """The test splits have only `task_id`, `scene` and `annotations`."""

    task_id: str = ""
    scene: Setup
    annotations: list[Annotation] = Field(validation_alias=AliasPath("turk_annotations", "anns"))
    task_type: KindOfTask | None = None
    targets: Targets | None = Field(None, alias="pddl_params")
    steps: list[ExpertStep] = Field([], validation_alias=AliasPath("plan", "low_actions"))
    subgoals: list[ExpertSubgoal] = Field([], validation_alias=AliasPath("plan", "high_pddl"))

    @property
    def parameters(self) -> TaskParameters:
        assert self.task_type and self.targets, "the loader lets through only trajectories with a goal"
        return TaskParameters(self.task_type, **self.targets.model_dump(exclude={"toggle_target"}))
