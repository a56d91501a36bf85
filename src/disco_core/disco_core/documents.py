"""The files that people write: any letter case, no misspelt key ignored, and errors that say where."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import AliasChoices, AliasPath, BaseModel, TypeAdapter, ValidationError, model_validator

from disco_core.errors import BadInput, known_name, nearest_name
from disco_core.files import read_text

MAX_BYTES, MAX_JSON_BYTES = 200_000, 20_000_000
MAX_NESTING = 10


def spelling(name: Any, choices: Iterable[str], what: str) -> str:
    try:
        return known_name(str(name), choices, what)
    except BadInput as error:
        raise ValueError(str(error)) from error


@cache
def _keys_of(model: type[BaseModel]) -> tuple[str, ...]:
    keys = list[object]()
    for name, field in model.model_fields.items():
        alias = field.validation_alias or name
        choices = alias.choices if isinstance(alias, AliasChoices) else [alias]
        keys.extend(it.path[0] if isinstance(it, AliasPath) else it for it in choices)
    return tuple(map(str, keys))


class Entry(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, entry: Any) -> Any:
        if not isinstance(entry, dict):
            return entry
        spelled = {spelling(key, _keys_of(cls), "key"): value for key, value in entry.items()}
        if len(spelled) < len(entry):
            raise ValueError("a key is given twice")
        return spelled


class ForeignEntry(BaseModel):
    """Of another program's format. Keys that we do not use are passed over, unless they look misspelt."""

    @model_validator(mode="before")
    @classmethod
    def _no_misspelt_keys(cls, entry: Any) -> Any:
        if not isinstance(entry, dict):
            return entry
        keys = _keys_of(cls)
        if missing := [it for it in keys if it not in entry]:
            for key in [it for it in entry if it not in keys and nearest_name(it, missing, likeness=0.8)]:
                entry[spelling(key, missing, "key")] = entry.pop(key)
        return entry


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


def _line_of(node: yaml.Node | None, location: tuple[int | str, ...]) -> int:
    for step in location:
        if isinstance(node, yaml.MappingNode):
            node = next((value for key, value in node.value if str(key.value).lower() == step), node)
        elif isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
            node = node.value[step]
    return node.start_mark.line + 1 if node else 1


def _unwrapped(root: yaml.Node | None) -> yaml.Node | None:
    """What ROS puts under a node's name and `ros__parameters`."""
    node = root
    while isinstance(node, yaml.MappingNode) and len(node.value) == 1:
        ((key, node),) = node.value
        if key.value == "ros__parameters":
            return node
    return root


def read_json[T](path: Path, what: str, schema: type[T], cure: str) -> T:
    try:
        return TypeAdapter(schema).validate_json(read_text(path, what, MAX_JSON_BYTES))
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"{part[:200]}: " for part in [".".join(map(str, first["loc"]))] if part)
        problem = first["msg"].removeprefix("Value error, ")
        raise BadInput(f"{what} {path} is broken ({where}{problem}); {cure}") from error


def find_document(name_or_file: str, shipped: Path, what: str) -> Path:
    path = Path(name_or_file).expanduser()
    if path.suffix or len(path.parts) > 1 or path.is_file():
        return path
    return shipped / f"{known_name(name_or_file, sorted(it.stem for it in shipped.iterdir()), what)}.yaml"


def read_document[Model: BaseModel](path: Path, model: type[Model], what: str) -> Model:
    text = read_text(path, what, MAX_BYTES).replace("\xa0", " ")  # as copied from a web page
    try:
        _check_shape(text)
        root = _unwrapped(yaml.compose(text, _Loader))
        return model.model_validate(root and _Loader("").construct_document(root))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadInput(f"{what} {path}, line {line}: {error.problem}") from error
    except yaml.YAMLError as error:
        raise BadInput(f"{what} {path} cannot be read: {str(error).splitlines()[0]}") from error
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"{step}: " for step in first["loc"] if isinstance(step, str))
        problem = "expected keys with values" if first["type"] == "model_type" else first["msg"]
        line = _line_of(root, first["loc"])
        raise BadInput(
            f"{what} {path}, line {line}: {where}{problem.removeprefix('Value error, ')}"
        ) from error
