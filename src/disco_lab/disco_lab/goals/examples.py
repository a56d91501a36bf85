"""Collected directions in memory, and batches of them as perception might have seen them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from disco_core.errors import BadInput
from disco_core.geometry import Array
from disco_core.vocabulary import CLASSES, Affordance, usual_affordances
from disco_lab.collection.folder import read_shard
from disco_lab.collection.views import Shard
from disco_lab.training.supply import open_collections
from disco_task.goals.panorama import COLUMNS, ROWS
from disco_task.goals.words import encode, numbered, words_in
from disco_task.tidying import Tidier

_OF_PANORAMAS = ("labels", "ranges", "objects", "walk")
_OF_DIRECTIONS = ("text", "verb", "end", "target", "is_written", "panorama")
_OTHER_SIDE = {"left": "right", "right": "left"}
_IS_PORTABLE = np.array([False, *(Affordance.PICK_UP in usual_affordances(it) for it in CLASSES)])
_LEAST_USES = 3  # of a word, to be learned
_TAKEN = np.array([[1.0, 0.25], [0.3, 0.45]])  # for a batch: [walk or deed, by people or by a template]
_MISNAMED, _MISSED, _MISSED_IF_TINY = 0.06, 0.06, 0.45
_RANGE_ERROR = 0.05


def _as_perceived(
    labels: Array, ranges: Array, objects: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Learned perception is too slow to run on them all, so its errors are imitated."""
    sizes, true = np.bincount(objects.ravel()), np.zeros(objects.max() + 1, np.uint8)
    true[objects] = labels
    others, luck = rng.integers(1, len(CLASSES) + 1, len(true)), rng.random((2, len(true)))
    seen = np.where((luck[0] < 2 * _MISNAMED) & (_IS_PORTABLE[others] == _IS_PORTABLE[true]), others, true)
    seen *= (true > 0) & (luck[1] > _MISSED + _MISSED_IF_TINY * np.exp(-sizes / 3))
    errors = cv2.resize(rng.normal(1, _RANGE_ERROR, (3, 12)).astype("f"), (COLUMNS, ROWS))
    return seen[objects], ranges * errors


class Examples:
    def __init__(self, folders: Sequence[Path]) -> None:
        self.collections = open_collections(folders, ["directions"])
        shards = [shard for it in self.collections for shard in map(read_shard, it.files) if "text" in shard]
        if not shards:
            raise BadInput(
                "there is nothing to learn from; give a folder from `disco collect directions` as --data"
            )
        first, self.floors = 0, list[Array]()
        for shard in shards:
            shard["panorama"], shard["text"] = shard["panorama"] + first, shard["text"].astype(object)
            first, self.floors = (
                first + len(shard["labels"]),
                self.floors + [shard["floor"]] * len(shard["labels"]),
            )
        self.fields = {
            name: np.concatenate([it.pop(name) for it in shards]) for name in _OF_PANORAMAS + _OF_DIRECTIONS
        }
        self._starts = np.searchsorted(self.fields["panorama"], np.arange(first + 1))
        self.walks = np.flatnonzero(
            (self.fields["walk"][:, 0, :2] != self.fields["walk"][:, 1, :2]).any(axis=1)
        )

    @cached_property
    def words(self) -> list[str]:
        uses = Counter(word for text in self.fields["text"] for word in words_in(text.lower()))
        return sorted(word for word in uses if uses[word] >= _LEAST_USES)

    def _example(self, index: int, directions: Array, rng: np.random.Generator, is_mirrored: bool) -> Shard:
        labels, ranges, objects = (
            self.fields[name][index][:, :: 1 - 2 * is_mirrored] for name in _OF_PANORAMAS[:3]
        )
        labels, ranges = _as_perceived(labels, ranges, objects, rng)
        return {
            "labels": labels[None],
            "ranges": ranges[None],
            "index": np.array([index]),
            "verb": self.fields["verb"][directions],
            "end": self.fields["end"][directions] * ((1, -1, -1) if is_mirrored else 1),
            "cells": (objects == self.fields["target"][directions, None, None]) & (labels > 0),
        }

    def batches(
        self, size: int, words: Sequence[str], seed: int, only_walks: bool = False
    ) -> Iterator[Shard]:
        """Of that many panoramas, with some directions each. Half are mirrored, unless `only_walks`."""
        rng, tidy, vocabulary = np.random.default_rng(seed), Tidier(words), numbered(words)
        chances = _TAKEN[np.sign(self.fields["verb"]), self.fields["is_written"] * 1]
        while True:
            examples, texts = [], []
            for index in (
                rng.choice(self.walks, size) if only_walks else rng.integers(len(self.floors), size=size)
            ):
                own, is_mirrored = (
                    np.arange(*self._starts[index : index + 2]),
                    not only_walks and rng.random() < 0.5,
                )
                if only_walks:
                    taken = rng.choice(own[chances[own] == 1], 1)
                else:
                    taken = own[rng.random(len(own)) < chances[own] / chances[own].max(initial=1e-9)]
                examples.append(self._example(index, taken, rng, is_mirrored))
                for text in map(tidy, self.fields["text"][taken]):
                    texts.append(
                        re.sub(r"\b(left|right)", lambda it: _OTHER_SIDE[it[0]], text)
                        if is_mirrored
                        else text
                    )
            batch = {name: np.concatenate([it[name] for it in examples]) for name in examples[0]}
            of = np.repeat(np.arange(size), [len(it["verb"]) for it in examples])
            yield {**batch, "of": of, **encode(texts, vocabulary)._asdict()}
