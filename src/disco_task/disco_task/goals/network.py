"""LingUNet over a panorama of classes and ranges.

Besides what a cell shows, it is given what stands around that place, and around the floor along its ray, as
seen from above. Nearness on the floor is hard to learn from a panorama alone.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as fn

from disco_core.geometry import CELL, Array
from disco_core.vocabulary import CLASSES, Affordance, usual_affordances
from disco_task.goals.panorama import COLUMNS, EYE, FLOOR_AREAS, FLOOR_PLACES, ROWS, SLOPES, WAYS
from disco_task.goals.words import FIRST_WORD, PADDING, VERBS

_UNSEEN, _FLOOR, _LOW, _HIGH = 0, *range(len(CLASSES) + 1, len(CLASSES) + 4)  # what a cell with no class is
_KINDS = _HIGH + 1
_IS_PORTABLE = np.array([0, *(Affordance.PICK_UP in usual_affordances(it) for it in CLASSES), 0, 0, 0], bool)
_SIDE = 48  # cells of the plan
_WIDTH, _EMBEDDING, _TEXT, _FOCI = 32, 16, 128, 2
_DECODER = 16, 32, 32, 32  # each level's width, the finest first; this part runs for every direction
_BLURS = (0.3, 0.9)  # metres
_NEVER = -1e4


class Scene(NamedTuple):
    kinds: Tensor  # [panorama, row, column]
    points: Tensor  # [panorama, row, column, 4]: ahead, left, up and range
    plan: Tensor  # [panorama, 2, i, j]: the kinds from above; fixed things, then portable ones


class Outputs(NamedTuple):
    logits: Tensor  # [direction, cell + 1]; the last is out of sight
    facings: Tensor  # [direction, 4, row / 2, column / 2]: the heading at the goal, in quarter turns
    verbs: Tensor


def scene_of(labels: Array, ranges: Array, device: torch.device) -> Scene:
    """Each is [panorama, row, column]."""
    places, heights = ranges[..., None] * WAYS.astype("f"), (EYE - ranges * SLOPES.astype("f")) * (ranges > 0)
    unnamed = np.select([ranges == 0, heights < 0.15, heights < 1.2], [_UNSEEN, _FLOOR, _LOW], _HIGH)
    kinds, cells = np.where(labels > 0, labels, unnamed), np.floor(places / CELL + _SIDE / 2).astype(int)
    i, j = cells[..., 0], cells[..., 1]
    plan, is_on = (
        np.zeros((len(labels), 2, _SIDE, _SIDE), np.int64),
        (np.minimum(i, j) >= 0) & (np.maximum(i, j) < _SIDE),
    )
    for chosen in (is_on & (kinds == _FLOOR), is_on & (kinds > _FLOOR), is_on & (labels > 0)):
        plan[chosen.nonzero()[0], _IS_PORTABLE[kinds[chosen]] * 1, i[chosen], j[chosen]] = kinds[chosen]
    points = np.concatenate([places, heights[..., None], ranges[..., None]], -1, dtype=np.float32)
    return Scene(*(torch.from_numpy(it).to(device) for it in (kinds, points, plan)))


def _sampled(plan: Tensor, places: Tensor) -> Tensor:
    return fn.grid_sample(plan, places.flip(-1) / (_SIDE * CELL / 2), align_corners=False)


def _wrapped(features: Tensor) -> Tensor:
    """With a column more on each side, since the panorama is a ring."""
    cells = features.permute(0, 2, 3, 1)  # which keeps the channels last in memory
    return torch.cat([cells[:, :, -1:], cells, cells[:, :, :1]], 2).permute(0, 3, 1, 2)


def _each_cell(layer: nn.Linear, features: Tensor) -> Tensor:
    """A 1 x 1 convolution, which is slower to train on a CPU when it is asked for as one."""
    return layer(features.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)


def _activated(layer: nn.Module) -> nn.Sequential:
    return nn.Sequential(layer, nn.LeakyReLU(0.1))


class _Reader(nn.Module):
    def __init__(self, words: int) -> None:
        super().__init__()
        self.words = nn.Embedding(FIRST_WORD + words, 48, PADDING)
        self.names = nn.Linear(len(CLASSES), 48)
        self.context = nn.Conv1d(48, 96, 5, padding=2)
        self.memory = nn.GRU(96, _TEXT, batch_first=True)
        self.focus = nn.Linear(_TEXT + 96, _FOCI + 1)
        self.classes = nn.Linear(48, _KINDS)
        self.dropout = nn.Dropout(0.1)
        nn.init.normal_(self.words.weight, std=0.3)

    def forward(self, numbers: Tensor, named: Tensor) -> tuple[Tensor, Tensor]:
        """A vector for each direction, and for each of its foci a weight for each kind of cell."""
        is_word = (numbers != PADDING)[..., None]
        words = self.dropout(self.words(numbers) + self.names(named)) * is_word
        local = fn.relu(self.context(words.mT)).mT
        states, _ = self.memory(local)
        focus = self.focus(torch.cat([states, local], -1)).masked_fill(~is_word, _NEVER).softmax(1).mT
        last = states[torch.arange(len(numbers)), is_word.sum((1, 2)) - 1]
        wanted = focus[:, 1:] @ (fn.pad(named, (1, _KINDS - 1 - len(CLASSES))) + 0.2 * self.classes(words))
        return self.dropout(last + (focus[:, :1] @ states)[:, 0]), wanted * (torch.arange(_KINDS) > 0).to(
            wanted
        )


class LingUNet(nn.Module):
    floor: Tensor
    log_areas: Tensor
    blurs: Tensor

    def __init__(self, words: int) -> None:
        super().__init__()
        width, hints = _WIDTH, _FOCI * (2 * len(_BLURS) + 1)
        self.reader, self.kinds = _Reader(words), nn.Embedding(_KINDS, _EMBEDDING)
        self.stem = nn.Conv2d(_EMBEDDING + 4, width, 2, 2)
        self.from_above = nn.Sequential(
            _activated(nn.Conv2d(_EMBEDDING, width, 4, 2, 1)),
            _activated(nn.Conv2d(width, width, 3, padding=1)),
            _activated(nn.Conv2d(width, width, 3, padding=2, dilation=2)),
        )
        self.mix = nn.Linear(2 * width, width)
        self.position = nn.Parameter(torch.zeros(1, width, ROWS // 2, COLUMNS // 2))
        self.bearings = nn.Linear(8, width)
        self.down = nn.ModuleList(_activated(nn.Conv2d(width, width, 3, 2, (1, 0))) for _ in _DECODER[1:])
        self.kernels = nn.ModuleList(nn.Linear(_TEXT, (width + 1) * it) for it in _DECODER)
        self.hints = nn.Linear(hints, _DECODER[0])
        self.hints_down = nn.Linear(hints, width)
        self.up = nn.ModuleList(nn.ConvTranspose2d(width, it, 4, 2, (1, 3)) for it in _DECODER[-2::-1])
        self.whole = nn.Linear(width, width)
        self.head = nn.Linear(_DECODER[0], 4 + 4)
        self.own_kind, self.verbs = nn.Linear(_TEXT, _FOCI), nn.Linear(_TEXT, len(VERBS))
        self.out_of_sight = nn.Linear(_TEXT + width, 1)
        gaps = (np.arange(_SIDE) - np.arange(_SIDE)[:, None]) * CELL
        constants = {
            "floor": FLOOR_PLACES.reshape(ROWS // 2, 2, COLUMNS // 2, 2, 2).mean((1, 3))[None],
            "log_areas": np.where(FLOOR_AREAS > 0, np.log(FLOOR_AREAS + 1e-9), _NEVER),
            "blurs": np.array([np.exp(-0.5 * (gaps / blur) ** 2) for blur in _BLURS]),
        }
        for name, values in constants.items():
            self.register_buffer(name, torch.tensor(values, dtype=torch.float32), persistent=False)

    def _encode(self, scene: Scene) -> list[Tensor]:
        places, distances = scene.points[:, ::2, ::2, :2], self.floor.norm(dim=-1, keepdim=True)
        above = self.from_above(self.kinds(scene.plan).sum(1).permute(0, 3, 1, 2))
        around = [_sampled(above, it) for it in (places, self.floor.expand_as(places))]
        shown = torch.cat([self.kinds(scene.kinds), scene.points / 2], -1).permute(0, 3, 1, 2)
        where = [
            self.floor / distances,
            self.floor / 3,
            self.floor.abs().tanh(),
            distances / 3,
            1 / distances,
        ]
        position = self.position + self.bearings(torch.cat(where, -1)).permute(0, 3, 1, 2)
        levels = [
            fn.leaky_relu(self.stem(shown) + _each_cell(self.mix, torch.cat(around, 1)) + position, 0.1)
        ]
        for down in self.down:
            levels.append(down(_wrapped(levels[-1])))
        return levels

    def _hints(self, scene: Scene, of: Tensor, wanted: Tensor, own: Tensor) -> Tensor:
        """How near each cell, and the floor along its ray, is to what each focus names."""
        plan = wanted.gather(2, scene.plan[of].flatten(1)[:, None].expand(-1, _FOCI, -1))
        plan = plan.view(-1, _FOCI, 2, _SIDE, _SIDE).sum(2, keepdim=True)
        near = fn.softsign(self.blurs @ plan @ self.blurs / 2).flatten(1, 2) * 3
        places = scene.points[of, ::2, ::2, :2]
        return torch.cat(
            [_sampled(near, places), _sampled(near, self.floor.expand_as(places)), fn.avg_pool2d(own, 2)], 1
        )

    def forward(self, scene: Scene, of: Tensor, numbers: Tensor, named: Tensor, is_place: Tensor) -> Outputs:
        """`of` is each direction's panorama. One that `is_place` points at floor, and not at a thing."""
        text, wanted = self.reader(numbers, named)
        own = wanted.gather(2, scene.kinds[of].flatten(1)[:, None].expand(-1, _FOCI, -1)).view(
            -1, _FOCI, ROWS, COLUMNS
        )
        hints, filtered = self._hints(scene, of, wanted, own), []
        for level, kernels in zip(self._encode(scene), self.kernels, strict=True):
            kernel, cells = (
                kernels(text).view(len(text), _WIDTH + 1, -1),
                level.permute(0, 2, 3, 1).index_select(0, of),
            )
            products = torch.baddbmm(kernel[:, :1], cells.flatten(1, 2), kernel[:, 1:] * (2 / _WIDTH**0.5))
            filtered.append(products.view(*cells.shape[:3], -1).permute(0, 3, 1, 2))
        filtered[0] = filtered[0] + _each_cell(self.hints, hints)
        filtered[1] = filtered[1] + _each_cell(self.hints_down, fn.avg_pool2d(hints, 2))
        whole = filtered[1].amax((2, 3))
        features = filtered.pop() + self.whole(whole)[..., None, None]
        for up in self.up:
            features = up(_wrapped(features.relu())) + filtered.pop()
        cells, facings = _each_cell(self.head, features.relu()).chunk(2, 1)
        logits = fn.pixel_shuffle(cells, 2)[:, 0] + (own * 3 * self.own_kind(text)[..., None, None]).sum(1)
        logits = logits + self.log_areas * is_place[:, None, None]
        nowhere = self.out_of_sight(torch.cat([text, whole], -1))
        return Outputs(torch.cat([logits.flatten(1), nowhere], -1), facings, self.verbs(text))
