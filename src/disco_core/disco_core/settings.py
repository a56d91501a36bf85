"""The switches that tell the presets apart, and the paper's ablations."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from disco_core.errors import BadInput, known_name


class Settings(BaseModel):
    """The defaults are the preset `best`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    map_model: Literal["differentiable", "cell"] = Field(
        default="differentiable", description="cell: plain yes-or-no cells"
    )
    gradient_steps: int = Field(default=10, ge=1, le=100, description="on the map, for each frame")
    navigation_affordance: bool = Field(
        default=True, description="off: free space comes from the heights of points"
    )
    interaction_affordance: bool = Field(default=True, description="off: targets come from their class alone")
    coarse_control: bool = Field(default=True, description="off: no paths are planned to a target")
    fine_control: Literal["combined", "policy", "geometric", "off"] = Field(
        default="combined", description="how the last steps to a target are chosen"
    )
    search: Literal["coverage", "random"] = Field(
        default="coverage", description="how to look for what is unseen"
    )
    far_sight: bool = Field(default=True, description="look across the room, and plan beyond the map")
    search_priors: bool = Field(default=True, description="search first where such things usually are")
    goal_prior: bool = Field(default=True, description="search first where the first step sentence points")
    search_containers: bool = Field(default=True, description="a search may open likely containers")
    targets: Literal["instances", "map"] = Field(
        default="instances", description="map: only its likeliest cell"
    )
    check_in_hand: bool = Field(default=True, description="put back what proves in the hand to be wrong")
    rival_readings: bool = Field(default=True, description="keep other likely classes for each word in mind")
    walker: Literal["planner", "policy"] = Field(
        default="planner", description="how it goes to a point; policy: the learned action generator"
    )

    @property
    def uses_policy(self) -> bool:
        return self.fine_control in ("combined", "policy")


PRESETS: dict[str, dict[str, Any]] = {
    "best": {},
    "paper": {
        "search": "random",
        "far_sight": False,
        "search_priors": False,
        "goal_prior": False,
        "search_containers": False,
        "targets": "map",
        "fine_control": "policy",
        "check_in_hand": False,
        "rival_readings": False,
    },
}


# Ten gradient steps make the map forget a chair that a real detector misses once. The other two would have
# a real arm open and pick up things on a guess.
ROBOT_SWITCHES = "gradient_steps=2,search_containers=off,check_in_hand=off"


def make_settings(preset: str = "best", switches: str = "") -> Settings:
    """`switches` are NAME=VALUE, with commas between."""
    values = dict(PRESETS[known_name(preset, PRESETS, "preset")])
    for switch in filter(str.strip, switches.split(",")):
        name, _, value = switch.partition("=")
        values[known_name(name, Settings.model_fields, "switch")] = value.strip().lower()
    try:
        return Settings(**values)
    except ValidationError as error:
        first = error.errors()[0]
        raise BadInput(f"switch {first['loc'][0]}={first['input']}: {first['msg']}") from error
