"""Changes that give a network more to learn from in each room. No scored run uses them."""

import numpy as np

from disco_core.geometry import Array
from disco_core.vocabulary import CLASSES, SLICED
from disco_sim_bridge.embedded.catalogue import catalogue
from disco_sim_bridge.embedded.looks import (
    REPEATS_PER_METRE,
    TEXTURE,
    TEXTURE_SIZE,
    TEXTURES,
    Style,
    textures,
)
from disco_sim_bridge.embedded.placement import MADE_FOR, find_place
from disco_sim_bridge.embedded.scene import Scene
from disco_sim_bridge.embedded.solids import Form
from disco_sim_bridge.embedded.thing import Thing

_STRANGERS = 0.3  # the share of added things whose class the room need not have
_NEW_TEXTURES = 8


def crowd(scene: Scene, count: int, rng: np.random.Generator) -> None:
    """Tries to stand this many more small things about."""
    anywhere = [name for name in CLASSES if "portable" in catalogue()[name].traits and SLICED not in name]
    here = sorted({thing.category for thing in scene.things} & set(anywhere)) or anywhere
    holders = [
        thing
        for thing in scene.things
        if "receptacle" in thing.traits
        and not (thing.encloses or "portable" in thing.traits or thing.category in MADE_FOR)
    ]
    odds = np.array([np.sqrt(holder.size[0] * holder.size[1]) for holder in holders])
    for _ in range(count if holders else 0):
        category = str(rng.choice(anywhere if rng.random() < _STRANGERS else here))
        size = np.array(catalogue()[category].size) * rng.uniform(0.85, 1.15) * rng.uniform(0.9, 1.1, 3)
        name, style = f"{category}|{len(scene.things)}", Style(str(rng.random()))
        thing = Thing.make(name, category, np.zeros(3), np.eye(3), size, style)
        holder = holders[rng.choice(len(holders), p=odds / odds.sum())]
        if found := find_place(scene, thing, holder, rng.uniform(0, 6.3), lambda at: rng.random(len(at))):
            (thing.centre, thing.rotation), thing.parent = found, holder
            scene.things.append(thing)
    scene.changed()


def _random_texture(rng: np.random.Generator) -> Array:
    """A few waves of any direction and length, with soft or sharp edges."""
    spectrum = np.zeros((TEXTURE_SIZE, TEXTURE_SIZE // 2 + 1), np.complex64)
    count, highest = rng.integers(2, 24), rng.integers(4, 20)
    waves = rng.integers(-highest, highest, count), rng.integers(1, highest, count)
    spectrum[waves] = np.exp(2j * np.pi * rng.random(count))
    pattern = np.fft.irfft2(spectrum)
    return (1 + np.tanh((pattern / pattern.std() - rng.uniform(-1, 1)) * rng.choice([0.7, 2, 8]))) / 2


def _retexture(scene: Scene, rng: np.random.Generator) -> None:
    """Parts that shared a material still do."""
    scene.textures = np.array([*textures(), *(_random_texture(rng) for _ in range(_NEW_TEXTURES))], "f")
    materials = scene.standing["material"]
    colours, kinds = np.unique(materials[:, 0], return_inverse=True)
    drawn = rng.integers(3 * _NEW_TEXTURES, size=len(colours))[kinds]
    is_new = drawn < _NEW_TEXTURES
    materials[is_new, TEXTURE] = len(TEXTURES) + drawn[is_new]
    materials[:, REPEATS_PER_METRE] *= rng.uniform(0.7, 1.4, len(colours))[kinds]


def distort(scene: Scene, rng: np.random.Generator) -> None:
    """Reshapes and recolours parts until the scene next changes, so that a new variant surprises less."""
    _retexture(scene, rng)
    solids = scene.standing
    is_loose = np.array(["portable" in thing.traits for thing in scene.things])[solids["owner"]]
    is_labelled = np.array([thing.category in CLASSES for thing in scene.things])[solids["owner"]]

    def some(share: float, of: Array) -> Array:
        return np.flatnonzero(of & (rng.random(len(solids)) < share))

    stretched = some(0.4, is_loose)
    solids["axes"][stretched] *= rng.uniform(0.82, 1.2, (len(stretched), 1, 3)).astype(np.float32)
    tapered = some(0.2, is_loose & (solids["form"] >= Form.CYLINDER))
    solids["radii"][tapered] = np.minimum(
        solids["radii"][tapered] * rng.uniform(0.65, 1.2, (len(tapered), 2)), 1
    )
    recast = some(0.06, is_loose & (solids["form"] <= Form.CYLINDER))
    solids["form"][recast] = rng.integers(Form.CYLINDER + 1, size=len(recast))
    volumes, largest = np.abs(np.linalg.det(solids["axes"])), np.zeros(len(scene.things), "f")
    np.maximum.at(largest, solids["owner"], volumes)
    is_detail = is_labelled & (volumes < 0.4 * largest[solids["owner"]]) & (solids["surface"] == 0)
    shifted = some(0.25, is_detail & is_loose)
    solids["centre"][shifted] += np.einsum(
        "nij,nj->ni", solids["axes"][shifted], rng.uniform(-0.5, 0.5, (len(shifted), 3))
    )
    swollen = some(0.2, is_detail)
    solids["axes"][swollen] *= rng.uniform(0.7, 1.3, (len(swollen), 1, 3)).astype(np.float32)
    rounded = some(0.08, is_detail & (solids["form"] <= Form.CYLINDER))
    solids["form"][rounded] = rng.integers(Form.CYLINDER + 1, size=len(rounded))
    solids["axes"][some(0.06, is_detail)] *= 0.01  # as good as gone
    painted = some(0.08, is_labelled)
    solids["material"][painted] = solids["material"][rng.integers(len(solids), size=len(painted))]
