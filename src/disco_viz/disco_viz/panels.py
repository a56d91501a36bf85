"""The camera's image with its masks, and the plan in words."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from scipy import ndimage

from disco_core.geometry import Array
from disco_core.intents import Intent, PredictedGoal, TaskState
from disco_core.records import Detections
from disco_core.vocabulary import in_words
from disco_viz import colors
from disco_viz.colors import Color, color_of
from disco_viz.lettering import Tags, wrapped, write
from disco_viz.situation import Situation

HEIGHT, PLAN_WIDTH = 400, 300  # pixels
_SHOWN_SCORE = 0.5
_SUBGOALS = 6  # that are listed at once
_MARGIN = 8


def camera_panel(color: Array, detections: Detections, wanted: Sequence[str]) -> Array:
    size = 2 * round(HEIGHT * color.shape[1] / color.shape[0] / 2), HEIGHT
    items = detections.items
    numbers = np.array(
        [0, *(n * (it.score >= _SHOWN_SCORE or it.label in wanted) for n, it in enumerate(items, 1))],
        np.uint8,
    )
    masks = cv2.resize(numbers.take(detections.masks), size, interpolation=cv2.INTER_NEAREST_EXACT)
    palette = np.zeros((256, 1, 3), np.uint8)
    palette[1 : len(items) + 1, 0] = np.reshape([color_of(it.label) for it in items], (-1, 3))
    image, tints = cv2.resize(cv2.medianBlur(color, 3), size), cv2.applyColorMap(masks, palette)
    cv2.copyTo(cv2.addWeighted(image, 0.65, tints, 0.35, 0), masks, image)
    cv2.copyTo(tints, cv2.morphologyEx(masks, cv2.MORPH_GRADIENT, np.ones((3, 3))) * (masks > 0), image)
    tags, boxes = Tags(image), zip(items, ndimage.find_objects(masks), strict=False)
    for item, box in sorted(boxes, key=lambda it: (it[0].label not in wanted, -it[0].score)):
        if box:
            rows, columns = box
            tags.add(
                in_words(item.label),
                (columns.start + columns.stop) / 2,
                rows.start - 8,
                color_of(item.label),
                16 if item.label in wanted else 12,
            )
    return image


def add_panorama(image: Array, predicted: PredictedGoal) -> None:
    """Along the top of the camera's panel, with the odds over it."""
    size = image.shape[1], image.shape[1] * predicted.odds.shape[0] // predicted.odds.shape[1]
    shares = np.sqrt(cv2.resize(predicted.odds / max(predicted.odds.max(), 1e-12), size))[..., None]
    image[: size[1]] = 0.8 * cv2.resize(predicted.panorama, size) * (1 - shares) + shares * colors.PREDICTED
    image[size[1] : size[1] + 16] = colors.BACKGROUND
    for share, side in enumerate(("behind", "left", "ahead", "right", "behind")):
        write(image, side, min(max(share * size[0] // 4 - 16, 0), size[0] - 42), size[1], colors.FAINT, 12)


def _subgoal_lines(task: TaskState) -> Iterator[tuple[str, Color, int]]:
    start = max(min(task.current - 2, len(task.subgoals) - _SUBGOALS), 0)
    for index, text in list(enumerate(task.subgoals))[start : start + _SUBGOALS]:
        color = (
            colors.FAINT if index < task.current else colors.PATH if index == task.current else colors.TEXT
        )
        yield f"{index + 1}. {text}{' (done)' * (index < task.current)}", color, 14


def _belief_lines(situation: Situation, intent: Intent) -> Iterator[tuple[str, Color, int]]:
    if intent.wanted:
        yield f"Wants: the {' or '.join(map(in_words, intent.wanted))}", colors.TEXT, 15
    if intent.target:
        gap = math.dist(np.reshape(intent.target, (2, 3)).mean(axis=0)[:2], situation.frame.base.pose[:2])
        yield f"Where: red ring, {gap:.1f} m off, {intent.certainty:.0%} sure", colors.TARGET, 15
    elif intent.wanted:
        guess = "the yellow dots are likeliest" if intent.guesses else "it is looking around"
        yield f"Where: not chosen yet; {guess}", colors.GUESS, 15
    if goal := situation.goal:
        where = "pink, in the panorama and on the map" if goal.goal else "not in sight"
        yield f"Predicted goal: {where}", colors.PREDICTED, 15
    if intent.action:
        yield f"Next: {intent.action}", colors.PATH, 15


def _lines(situation: Situation, intent: Intent) -> Iterator[tuple[str, Color, int]]:
    task, held = situation.task, situation.frame.body.held
    if task.sentence or not task.subgoals:
        yield f'"{task.sentence}"' if task.sentence else "No instruction", colors.TEXT, 17
    yield from _subgoal_lines(task)
    yield "", colors.TEXT, 10
    if task.has_ended:
        yield (
            (f"Stopped: {task.error}", colors.TARGET, 15)
            if task.error
            else ("It believes that it is done.", colors.PATH, 15)
        )
    yield from _belief_lines(situation, intent)
    if held:
        yield f"Holding: the {in_words(held)}", colors.FAINT, 14


def plan_panel(situation: Situation, intent: Intent, queries: Sequence[str]) -> Array:
    image, top = np.empty((HEIGHT, PLAN_WIDTH, 3), np.uint8), _MARGIN
    image[:] = np.tile(colors.BACKGROUND, (PLAN_WIDTH, 1)).astype(np.uint8)
    for text, color, size in _lines(situation, intent):
        for line in wrapped(text, PLAN_WIDTH - 2 * _MARGIN, size)[:4] or [""]:
            write(image, line, _MARGIN, top, color, size)
            top += round(1.3 * size)
    key = (
        ("robot", colors.ROBOT),
        ("trail", colors.TRAIL),
        ("path", colors.PATH),
        (f"step {situation.step}", colors.FAINT),
    )
    for index, (name, color) in enumerate(key):
        write(image, name, _MARGIN + 50 * index, HEIGHT - 20, color, 12)
    if queries:
        write(
            image,
            f"orange: the map's odds of {', '.join(map(in_words, queries))}",
            _MARGIN,
            HEIGHT - 36,
            colors.HEAT,
            12,
        )
    return image
