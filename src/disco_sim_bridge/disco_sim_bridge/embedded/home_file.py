"""The YAML format of homes; docs/homes.md describes it."""

from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError, model_validator

from disco_core.errors import BadInput, known_name
from disco_core.files import read_text
from disco_sim_bridge.embedded.catalogue import catalogue

FORMAT = 1
SHIPPED = Path(__file__).parent.parent / "homes"
MAX_BYTES = 200_000
MAX_THINGS = 500
MAX_SIDE = 60  # metres
MAX_NESTING = 10
FACINGS = {"east": 0, "north": 1, "west": 2, "south": 3}


def _spelling(name: Any, choices: Any, what: str) -> str:
    try:
        return known_name(str(name), choices, what)
    except BadInput as error:
        raise ValueError(str(error)) from error


def _class_with(wanted: str, unwanted: str, what: str) -> Any:
    def check(name: str) -> str:
        fitting = [
            c.name for c in catalogue().values() if unwanted not in c.traits and {wanted} <= {"", *c.traits}
        ]
        return _spelling(name, fitting, what)

    return AfterValidator(check)


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


Metres = Annotated[float, Field(ge=0, le=MAX_SIDE)]
Length = Annotated[float, Field(ge=0.01, le=MAX_SIDE)]
Facing = Annotated[str, AfterValidator(lambda name: _spelling(name, FACINGS, "direction"))]


class _Entry(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, entry: Any) -> Any:
        if not isinstance(entry, dict):
            return entry
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        spelled = {_spelling(key, keys, "key"): value for key, value in entry.items()}
        if len(spelled) < len(entry):
            raise ValueError("a key is given twice")
        return spelled


class Start(_Entry):
    at: tuple[Metres, Metres]
    facing: Facing = "north"


class Furniture(_Entry):
    category: Annotated[str, _class_with("", "portable", "furniture class")] = Field(alias="class")
    at: tuple[Metres, Metres]
    facing: Facing = "north"
    size: tuple[Length, Length, Length] | None = None  # width, depth, height
    raised: Annotated[float, Field(ge=0, le=2.6)] | None = None


class Objects(_Entry):
    category: Annotated[str, _class_with("portable", "", "object class")] = Field(alias="class")
    places: Annotated[
        list[Annotated[str, _class_with("receptacle", "portable", "place")]], BeforeValidator(_as_list)
    ] = Field(alias="on", min_length=1)
    count: int = Field(1, ge=1, le=50)


class Home(_Entry):
    format: int = Field(FORMAT, ge=1, le=FORMAT)
    size: tuple[Annotated[Length, Field(ge=1)], Annotated[Length, Field(ge=1)]]
    start: Start
    furniture: list[Furniture] = Field([], max_length=MAX_THINGS)
    objects: list[Objects] = Field([], max_length=MAX_THINGS)

    @model_validator(mode="after")
    def _within_limits(self) -> "Home":
        if sum(entry.count for entry in self.objects) > MAX_THINGS:
            raise ValueError(f"a home holds at most {MAX_THINGS} objects")
        return self


class _Loader(yaml.BaseLoader):
    """Leaves every scalar as text, so that `on` is not True, and refuses what YAML would silently drop."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            keys = [key for key, _ in node.value]
            again = next(key for n, key in enumerate(keys) if key.value in [k.value for k in keys[:n]])
            raise yaml.MarkedYAMLError(
                problem=f"{again.value!r} is given twice", problem_mark=again.start_mark
            )
        return mapping


def _check_shape(text: str) -> None:
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_NESTING:
            raise yaml.YAMLError(f"it is nested over {MAX_NESTING} deep")


def _line_of(text: str, location: tuple[int | str, ...]) -> int:
    node = yaml.compose(text, _Loader)
    for step in location:
        if isinstance(node, yaml.MappingNode):
            node = next((value for key, value in node.value if str(key.value).lower() == step), node)
        elif isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
            node = node.value[step]
    return node.start_mark.line + 1 if node else 1


def load_home(name_or_file: str) -> Home:
    path = Path(name_or_file).expanduser()
    if not (path.suffix or len(path.parts) > 1 or path.is_file()):
        path = SHIPPED / f"{known_name(name_or_file, sorted(p.stem for p in SHIPPED.iterdir()), 'home')}.yaml"
    text = read_text(path, "home", MAX_BYTES)
    try:
        _check_shape(text)
        return Home.model_validate(yaml.load(text, _Loader))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadInput(f"home {path}, line {line}: {error.problem}") from error
    except yaml.YAMLError as error:
        raise BadInput(f"home {path} cannot be read: {str(error).splitlines()[0]}") from error
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"{step}: " for step in first["loc"] if isinstance(step, str))
        problem = "expected keys with values" if first["type"] == "model_type" else first["msg"]
        line = _line_of(text, first["loc"])
        raise BadInput(f"home {path}, line {line}: {where}{problem.removeprefix('Value error, ')}") from error
