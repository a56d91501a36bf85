"""Every class that the simulator can draw, read from `portables.yaml` and `furniture.yaml`.

`is` gives a class's usual depth, width and height in centimetres, its palette, and its traits.
`base` lists the parts of every instance, and each of `variants` adds its own. A third variant
appears only in ALFRED's unseen rooms.

A part is `FORM X0 X1 Y0 Y1 Z0 Z1 [WORD...]`, in percent of the thing's box, with x to its front and z up.

| Form or word | Meaning |
|---|---|
| `box`, `ball`, `cyl` | solids; `cyl-x` and `cyl-y` lie along that axis |
| `cup`, `ring` | a cylinder with no top, and one with no ends |
| `tray`, `legs` | an open-topped box, and a post in each corner |
| `60/100` | a cylinder's radius at its two ends |
| `*` | things can be put on this part |
| `on`, `off`, `open`, `shut` | drawn only in that state |
| any other word | a material from looks.py; `main` by default |
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from disco_core.geometry import Array, Vector
from disco_sim_bridge.embedded.solids import Form, Part, legs, tray

_FORMS = {"box": Form.BOX, "ball": Form.BALL, "cyl": Form.CYLINDER, "cup": Form.CUP, "ring": Form.RING}
_STATES = frozenset({"on", "off", "open", "shut"})
TRAITS = frozenset(
    {
        "portable",
        "receptacle",
        "carrier",  # a portable receptacle
        "basin",  # open at the top, and cut into whatever surrounds it
        "door",
        "slides",
        "lid",  # opens and closes within its own box
        "switch",
        "sliceable",
        "scenery",  # no action applies to it
        "long",  # its longer horizontal side is x
        "lies",  # is put down on its side
        "sits",  # stands on whatever is under it
        "hung",  # is fixed to a wall
    }
)


@dataclass(frozen=True)
class _Template:
    form: str
    axis: int
    low: Vector  # in fractions of the box, about its centre
    high: Vector
    material: str
    radii: tuple[float, float]
    surface: bool
    state: str


@dataclass(frozen=True)
class Category:
    name: str
    size: Vector
    palette: str
    traits: frozenset[str]
    raised: float  # usual height of its underside, metres
    variants: tuple[tuple[_Template, ...], ...]

    def parts(self, variant: int, size: Array, states: set[str], rest: float | None) -> Iterator[Part]:
        """The parts in metres. `rest` moves the first surface to that height, and the others with it."""
        templates = self.variants[variant % len(self.variants)]
        depth, width, height = size.tolist()
        usual = next((template.high[2] for template in templates if template.surface), 0.5)

        def place(point: Vector) -> Vector:
            z = point[2] * height
            if rest is not None and point[2] > -0.5:
                # A tall box around a bunk bed or a desk with a hutch must not stretch every part.
                room = (rest + height / 2) / (usual + 0.5) if point[2] <= usual else height
                if point[2] > usual and usual < 0.5:
                    room = max(height / 2 - rest, 0.0) / (0.5 - usual)
                z = rest + (point[2] - usual) * min(room, 1.3 * self.size[2])
            return point[0] * depth, point[1] * width, z

        for t in templates:
            if t.state and t.state not in states:
                continue
            low, high = place(t.low), place(t.high)
            if t.form == "tray":
                yield from tray(low, high, t.material, t.surface)
            elif t.form == "legs":
                yield from legs(low, high, t.material)
            else:
                yield Part(low, high, t.material, t.surface, _FORMS[t.form], t.axis, t.radii)


def _template(text: str) -> _Template:
    name, *fields = text.split()
    form, _, axis = name.partition("-")
    x0, x1, y0, y1, z0, z1 = (float(number) / 100 - 0.5 for number in fields[:6])
    material, radii, state = "main", (1.0, 1.0), ""
    for word in fields[6:]:
        if "/" in word:
            bottom, top = word.split("/")
            radii = (int(bottom) / 100, int(top) / 100)
        elif word in _STATES:
            state = word
        elif word != "*":
            material = word
    low, high = (x0, y0, z0), (x1, y1, z1)
    return _Template(form, "xyz".index(axis or "z"), low, high, material, radii, "*" in fields, state)


def _category(name: str, entry: dict[str, Any], implied: set[str]) -> Category:
    *centimetres, palette = entry["is"].split()[:4]
    words = entry["is"].split()[4:]
    raised = sum(int(word.removeprefix("raised=")) for word in words if "=" in word) / 100
    traits = {word for word in words if "=" not in word} | implied
    assert traits <= TRAITS, f"{name} has unknown traits {traits - TRAITS}"
    if "carrier" in traits:
        traits.add("receptacle")
    variants = tuple(
        tuple(_template(text) for text in f"{entry.get('base', '')};{own}".split(";") if text.strip())
        for own in entry.get("variants", [""])
    )
    depth, width, height = (np.array(centimetres, float) / 100).tolist()
    return Category(name, (depth, width, height), palette, frozenset(traits), raised, variants)


@cache
def catalogue() -> dict[str, Category]:
    return {
        name: _category(name, entry, implied)
        for file, implied in (("portables.yaml", {"portable"}), ("furniture.yaml", set[str]()))
        for name, entry in yaml.safe_load((Path(__file__).parent / file).read_text()).items()
    }
