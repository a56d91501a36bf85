"""What goes into the compact network besides the image, and how its outputs become a percept."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from numba import njit

from disco_core.geometry import CELL, Array, Intrinsics, Transform
from disco_core.records import Detection, Detections, Percept, PerceptionCapabilities
from disco_core.vocabulary import Affordance

BINS, BIN = 50, 0.1  # of depth, and their width in metres
GEOMETRY = 8
STRIDE = 4
MIN_SCORE = 0.4
MAX_INSTANCES = 80
_MAX_PROPOSALS = 160


class Heads(NamedTuple):
    """For one image; compact.Logits gives the sizes."""

    classes: Array  # probabilities, [h / 4, w / 4, 1 + class]
    quality: Array
    kernels: Array
    features: Array
    depth: Array  # metres
    affordances: Array  # logits


@lru_cache(16)
def geometry_planes(intrinsics: Intrinsics, mount: Transform) -> Array:
    """[plane, h / 4, w / 4]: each ray's direction, and where in a map cell it would meet the floor."""
    rows, columns = np.mgrid[: intrinsics.height : STRIDE, : intrinsics.width : STRIDE] + (STRIDE - 1) / 2
    height = mount.translation[2]
    ahead, left, up = np.moveaxis(
        intrinsics.unproject(rows, columns, np.ones(rows.shape), mount.matrix), -1, 0
    )
    to_floor = height / np.maximum(height - up, height / 5)
    phases = [2 * np.pi * to_floor * along / CELL for along in (ahead, left)]
    waves = [wave(phase) * (to_floor < 4) for phase in phases for wave in (np.sin, np.cos)]
    return np.array([ahead, 2 * left, 2 * (up - height), to_floor / 2 - 1.5, *waves], np.float32)


@njit(cache=True, fastmath=True)
def _propose(classes: Array, quality: Array, kernels: Array, features: Array) -> tuple[Array, Array, Array]:
    """Takes the surest cell that no mask covers yet, and so on. Gives mask logits, labels and scores."""
    height, width = quality.shape
    labels, sureness = np.zeros((height, width), np.int64), np.zeros((height, width), np.float32)
    for i in range(height):
        for j in range(width):
            if classes[i, j, 0] < 0.7:
                labels[i, j] = 1 + classes[i, j, 1:].argmax()
                sureness[i, j] = (1 - classes[i, j, 0]) * quality[i, j]
    flat = features.reshape(len(features), -1)
    logits, taken = np.empty((MAX_INSTANCES, flat.shape[1]), np.float32), np.zeros(flat.shape[1], np.bool_)
    found, scores, count = np.zeros(MAX_INSTANCES, np.int64), np.zeros(MAX_INSTANCES), 0
    for _ in range(_MAX_PROPOSALS):
        i, j = divmod(sureness.argmax(), width)
        if sureness[i, j] < 0.3 or count == MAX_INSTANCES:
            break
        mask, votes = logits[count], classes[i, j].copy()
        mask[:] = 0
        for channel in range(len(flat)):
            weight, plane = kernels[channel, i, j], flat[channel]
            for pixel in range(len(mask)):
                mask[pixel] += weight * plane[pixel]
        sureness[i, j], area, shared, voters = 0, 0, 0, 1
        for pixel in range(len(mask)):
            if mask[pixel] > 0:
                row, column = divmod(pixel, 2 * width)
                area, shared = area + 1, shared + taken[pixel]
                is_corner = not (row | column) & 1
                if labels[row // 2, column // 2] == labels[i, j]:
                    sureness[row // 2, column // 2] = 0
                if is_corner and (area < 200 or pixel % 7 == 0):
                    votes += classes[row // 2, column // 2]
                    voters += 1
        label = 1 + votes[1:].argmax()
        score = np.sqrt(votes[label] / voters * quality[i, j])
        # A small thing may lie wholly within the mask of the table under it.
        is_repeat = False
        for other in range(count if 2 * shared > area else 0):
            both = ((logits[other] > 0) & (mask > 0)).sum()
            is_repeat |= 2 * both > area and (found[other] == label or 3 * both > (logits[other] > 0).sum())
        if area and score >= MIN_SCORE and not is_repeat:
            taken |= mask > 0
            found[count], scores[count], count = label, score, count + 1
    return logits[:count].reshape(count, 2 * height, 2 * width), found[:count], scores[:count]


@njit(cache=True, fastmath=True)
def _paint(logits: Array) -> Array:
    """Masks at twice the logits' size. Where two claim a pixel, the smaller wins."""
    count, height, width = logits.shape
    masks = np.zeros((2 * height, 2 * width), np.uint16)
    areas = np.array([(logits[index] > 0).sum() for index in range(count)])
    for index in np.argsort(-areas, kind="mergesort"):
        plane = logits[index]
        for i in range(height):
            if plane[i].max() <= -1.5:
                continue
            for j in range(width):
                if plane[i, j] > -1.5:
                    for di, dj in ((0, 0), (0, 1), (1, 0), (1, 1)):
                        i2, j2 = (
                            min(max(i + 2 * di - 1, 0), height - 1),
                            min(max(j + 2 * dj - 1, 0), width - 1),
                        )
                        total = 9 * min(plane[i, j], 3) + min(max(plane[i2, j2], -3), 3)
                        total += 3 * (min(max(plane[i2, j], -3), 3) + min(max(plane[i, j2], -3), 3))
                        if total > 0:
                            masks[2 * i + di, 2 * j + dj] = index + 1
    return masks


@njit(cache=True, fastmath=True)
def _depth_within(masks: Array, coarse: Array, areas: Array) -> Array:
    """Enlarges depth without mixing instances. A coarse cell has the depth of the smallest thing in it."""
    owners = np.zeros(coarse.shape, np.uint16)
    for row in range(masks.shape[0]):
        for column in range(masks.shape[1]):
            number, owner = masks[row, column], owners[row // STRIDE, column // STRIDE]
            if number and (owner == 0 or areas[number] < areas[owner]):
                owners[row // STRIDE, column // STRIDE] = number
    depth = np.empty(masks.shape, np.float32)
    for row in range(masks.shape[0]):
        y = min(max((row + 0.5) / STRIDE - 0.5, 0.0), coarse.shape[0] - 1.001)
        for column in range(masks.shape[1]):
            x = min(max((column + 0.5) / STRIDE - 0.5, 0.0), coarse.shape[1] - 1.001)
            total = weights = 0.0
            for i in (int(y), int(y) + 1):
                for j in (int(x), int(x) + 1):
                    if owners[i, j] == masks[row, column]:
                        weight = (1.001 - abs(y - i)) * (1.001 - abs(x - j))
                        total, weights = total + weight * coarse[i, j], weights + weight
            depth[row, column] = total / weights if weights else coarse[row // STRIDE, column // STRIDE]
    return depth


def to_percept(heads: Heads, capabilities: PerceptionCapabilities) -> Percept:
    logits, labels, scores = _propose(heads.classes, heads.quality, heads.kernels, heads.features)
    masks = _paint(logits)
    areas = np.bincount(masks.ravel(), minlength=len(labels) + 1)
    # Each instance takes the affordances that most of it has.
    cells = masks[::2, ::2].ravel()
    planes = heads.affordances.repeat(2, 1).repeat(2, 2).reshape(len(heads.affordances), -1)
    has = np.array([np.bincount(cells, plane, len(areas)) > 0 for plane in planes]).T
    navigate = capabilities.affordances.index(Affordance.NAVIGATE)
    has[0], has[:, navigate] = False, False
    floor = cv2.resize(heads.affordances[navigate], masks.shape[::-1]) > 0
    bits = (has @ (1 << np.arange(has.shape[1]))).astype(np.uint16).take(masks) | floor * np.uint16(
        1 << navigate
    )
    names = np.array(capabilities.affordances)
    items = tuple(
        Detection(capabilities.labels[label - 1], float(np.float32(score)), frozenset(names[flags].tolist()))
        for label, score, flags in zip(labels, scores, has[1:], strict=True)
    )
    return Percept(_depth_within(masks, heads.depth, areas), Detections(items, masks), bits)
