"""A situation as shapes in the map and two images. rviz, Rerun and videos all show these."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import ndimage

from disco_core.geometry import CELL, Array, DepthView, Pose, Vector
from disco_core.intents import Intent
from disco_core.vocabulary import AFFORDANCES, Affordance, in_words, usual_affordances
from disco_viz import colors
from disco_viz.colors import Color, color_of
from disco_viz.panels import add_panorama, camera_panel, plan_panel
from disco_viz.situation import Situation

_LIKELY = 0.6
_BESIDE = np.array([0, 0.2, 0])  # a label must not hide a thing of one cell
_CLOUD_WIDTH = 75  # points across the image
_BODY = np.array([[0.24, 0], [-0.15, 0.16], [-0.07, 0], [-0.15, -0.16], [0.24, 0]])  # an arrowhead


class Tiles(NamedTuple):
    centres: Array  # [n, 3]
    colors: Array  # [n, 3] uint8
    side: float  # metres


class Line(NamedTuple):
    points: Array  # [n, 3]
    color: Color
    width: float  # metres


class Label(NamedTuple):
    place: Array
    text: str
    color: Color


Shape = Tiles | Line | Label
Layer = dict[str, list[Shape]]  # by what they show; lowest first


def _raised(places: Array, height: float) -> Array:
    return np.column_stack([np.reshape(places, (-1, 2)), np.full(len(places), height)])


def _shaded(color: Color, shares: Array) -> Array:
    return (np.outer(shares, color) + np.outer(1 - shares, colors.FLOOR)).astype(np.uint8)


def _odds(places: Sequence[Vector], color: Color, height: float, side: float) -> Tiles:
    rows = np.reshape(places, (-1, 3))
    return Tiles(_raised(rows[:, :2], height), _shaded(color, 0.4 + 0.6 * rows[:, 2]), side)


def _ring(box: Array, name: str) -> list[Shape]:
    angles, (low, high) = np.linspace(0, 2 * np.pi, 33), box[:, :2]
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) * ((high - low) / 2 + 0.2) + (low + high) / 2
    return [
        Line(_raised(ring, 0.14), colors.TARGET, 0.05),
        Label(np.append(ring[8] + (0, 0.2), 0.4), name, colors.TARGET),
    ]


def _arrowhead(pose: Pose, color: Color, width: float) -> Line:
    return Line(_raised(_BODY @ pose.matrix[:2, :2].T + pose[:2], 0.12), color, width)


class Drawing:
    """Each part is made when it is first asked for, so use it before the situation changes."""

    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        self._first, self._shape = situation.map.extent.padded(0)
        self.goal = situation.goal
        is_over = situation.task.has_ended or (self.goal and situation.intent.stamp < self.goal.stamp)
        self.intent = Intent() if is_over else situation.intent

    def _layer(self, query: str) -> Array:
        return self.situation.map.layer(query, self._first, self._shape)

    def _centres(self, cells: Array, height: float) -> Array:
        return _raised((np.argwhere(cells) + self._first) * CELL, height)

    @cached_property
    def floor(self) -> Layer:
        seen = self.situation.map.seen.window(self._first, self._shape)
        is_free = self._layer(Affordance.NAVIGATE)[seen, None] > 0.5
        shades = np.where(is_free, colors.FLOOR, colors.OBSTACLE).astype(np.uint8)
        return {"floor": [Tiles(self._centres(seen, 0.0), shades, CELL)]}

    @cached_property
    def things(self) -> Layer:
        """Small things are drawn over furniture. Labels come in the order in which they matter."""
        view = self.situation.map
        likely: Any = view.probabilities.window(self._first, self._shape) > _LIKELY
        present = [it for it, there in zip(view.index, likely.any(axis=(0, 1)), strict=True) if there]
        shades, labels = np.zeros((*self._shape, 3), np.uint8), list[tuple[Any, Label]]()
        for name in sorted(
            set(present) - set(AFFORDANCES), key=lambda it: (Affordance.PICK_UP in usual_affordances(it), it)
        ):
            patches, count = ndimage.label(likely[..., view.index[name]], np.ones((3, 3)))
            shades[patches > 0] = color_of(name)
            for number in range(1, count + 1):
                places = self._centres(patches == number, 0.3)
                rank = name not in self.intent.wanted, -len(places), len(labels)
                labels.append((rank, Label(places.mean(axis=0) + _BESIDE, in_words(name), color_of(name))))
        has_class = shades.max(axis=-1) > 0
        return {
            "cells": [Tiles(self._centres(has_class, 0.02), shades[has_class], 0.8 * CELL)],
            "labels": [label for _, label in sorted(labels)],
        }

    @cached_property
    def queries(self) -> list[str]:
        wanted = [self.situation.query] if self.situation.query else self.intent.wanted
        return [it for it in wanted if it in self.situation.map.index]

    @cached_property
    def heat(self) -> Layer:
        odds = np.max([np.zeros(self._shape), *map(self._layer, self.queries)], axis=0)
        is_warm = odds > 0.5  # an unseen cell has just one half
        return {"heat": [Tiles(self._centres(is_warm, 0.04), _shaded(colors.HEAT, odds[is_warm]), CELL)]}

    @cached_property
    def robot(self) -> Layer:
        intent, situation = self.intent, self.situation
        layer: Layer = {
            "predicted": [_odds(self.goal.places if self.goal else (), colors.PREDICTED, 0.05, 0.15)],
            "guesses": [_odds(intent.guesses, colors.GUESS, 0.06, 0.1)],
            "trail": [Line(_raised(np.array(situation.trail), 0.08), colors.TRAIL, 0.02)],
            "path": [Line(np.reshape(intent.path, (-1, 3)) + np.array([0, 0, 0.1]), colors.PATH, 0.04)],
            "stance": [_arrowhead(intent.stance, colors.PATH, 0.025)] if intent.stance else [],
            "target": [],
            "robot": [_arrowhead(situation.frame.base.pose, colors.ROBOT, 0.05)],
        }
        if intent.target:
            layer["target"] = _ring(np.reshape(intent.target, (2, 3)), in_words(intent.wanted[0]))
        elif self.goal and self.goal.goal:
            layer["target"] = _ring(np.array([self.goal.goal] * 2), "goal")
        return layer

    @cached_property
    def cloud(self) -> tuple[Array, Array]:
        """Points and their colours: a class's own, and grey for the rest."""
        situation, frame = self.situation, self.situation.frame
        view = DepthView(np.nan_to_num(situation.depth), frame.intrinsics, frame.camera).thinned(_CLOUD_WIDTH)
        stride = round(frame.intrinsics.fx / view.intrinsics.fx)
        numbers, greys = (
            it[::stride, ::stride][view.depth != 0]
            for it in (situation.detections.masks, frame.color[..., 1])
        )
        palette = np.array([(0, 0, 0), *(color_of(it.label) for it in situation.detections.items)], np.uint8)
        return view.points(), np.where(numbers[:, None] > 0, palette[numbers], greys[:, None])

    @cached_property
    def camera(self) -> Array:
        image = camera_panel(self.situation.frame.color, self.situation.detections, self.intent.wanted)
        if self.goal:
            add_panorama(image, self.goal)
        return image

    @cached_property
    def plan(self) -> Array:
        return plan_panel(self.situation, self.intent, self.queries)
