"""The YAML format of homes; docs/homes.md describes it."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from disco_core.documents import Entry, find_document, read_document, spelling
from disco_sim_bridge.embedded.catalogue import catalogue

FORMAT = 1
SHIPPED = Path(__file__).parent.parent / "homes"
MAX_THINGS = 500
MAX_SIDE = 60  # metres
FACINGS = {"east": 0, "north": 1, "west": 2, "south": 3}


def _class_with(wanted: str, unwanted: str, what: str) -> Any:
    def check(name: str) -> str:
        fitting = [
            c.name for c in catalogue().values() if unwanted not in c.traits and {wanted} <= {"", *c.traits}
        ]
        return spelling(name, fitting, what)

    return AfterValidator(check)


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


Metres = Annotated[float, Field(ge=0, le=MAX_SIDE)]
Length = Annotated[float, Field(ge=0.01, le=MAX_SIDE)]
Facing = Annotated[str, AfterValidator(lambda name: spelling(name, FACINGS, "direction"))]


class Start(Entry):
    at: tuple[Metres, Metres]
    facing: Facing = "north"


class Furniture(Entry):
    category: Annotated[str, _class_with("", "portable", "furniture class")] = Field(alias="class")
    at: tuple[Metres, Metres]
    facing: Facing = "north"
    size: tuple[Length, Length, Length] | None = None  # width, depth, height
    raised: Annotated[float, Field(ge=0, le=2.6)] | None = None


class Objects(Entry):
    category: Annotated[str, _class_with("portable", "", "object class")] = Field(alias="class")
    places: Annotated[
        list[Annotated[str, _class_with("receptacle", "portable", "place")]], BeforeValidator(_as_list)
    ] = Field(alias="on", min_length=1, max_length=20, fail_fast=True)
    count: int = Field(1, ge=1, le=50)


class Home(Entry):
    format: int = Field(FORMAT, ge=1, le=FORMAT)
    size: tuple[Annotated[Length, Field(ge=1)], Annotated[Length, Field(ge=1)]]
    start: Start
    furniture: list[Furniture] = Field([], max_length=MAX_THINGS, fail_fast=True)
    objects: list[Objects] = Field([], max_length=MAX_THINGS, fail_fast=True)

    @model_validator(mode="after")
    def _within_limits(self) -> "Home":
        if sum(entry.count for entry in self.objects) > MAX_THINGS:
            raise ValueError(f"a home holds at most {MAX_THINGS} objects")
        return self


def load_home(name_or_file: str) -> Home:
    return read_document(find_document(name_or_file, SHIPPED, "home"), Home, "home")
