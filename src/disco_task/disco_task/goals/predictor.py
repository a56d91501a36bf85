"""A direction and a panorama to a distribution over its cells, and the goal at its mode."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from disco_core.geometry import Array, Pose
from disco_core.inference import has_cuda
from disco_core.tasks import Verb
from disco_core.weights import Trained, load_weights
from disco_task.goals import PART, SHIPPED_PREDICTOR
from disco_task.goals.network import LingUNet, scene_of
from disco_task.goals.panorama import COLUMNS, FLOOR_PLACES, ROWS, Panorama
from disco_task.goals.words import VERBS, encode, numbered
from disco_task.tidying import Tidier

_BANDWIDTH, _ARMS_LENGTH = 0.8, 0.6  # metres
_LIKELIEST = 500  # cells, among which the mode is sought


@dataclass(frozen=True)
class Prediction:
    verb: Verb
    odds: Array  # [row, column]
    out_of_sight: float  # the rest of the odds
    facings: Array  # [4, row / 2, column / 2] logits

    @property
    def is_in_sight(self) -> bool:
        return self.out_of_sight < 0.5

    @property
    def place(self) -> Pose:
        """The mode on the floor, from the panorama's pose. Cells do not compare: a far one is larger."""
        cells = np.argpartition(-self.odds.ravel(), _LIKELIEST)[:_LIKELIEST]
        places, odds = FLOOR_PLACES.reshape(-1, 2)[cells] @ (1, 1j), self.odds.flat[cells]
        support = np.exp(-0.5 * (abs(places - places[:, None]) / _BANDWIDTH) ** 2) * odds
        weights = support[support.sum(axis=1).argmax()] + 1e-30
        mode, (rows, columns) = np.average(places, weights=weights), np.divmod(cells, COLUMNS)
        quarters = int((self.facings[:, rows // 2, columns // 2] @ weights).argmax())
        return Pose(float(mode.real), float(mode.imag)).turned(quarters * math.pi / 2)

    @property
    def faced(self) -> Array:
        """[row, column, 2]: what one would have before one, at the end of a walk to each cell."""
        yaws = self.facings.argmax(axis=0).repeat(2, 0).repeat(2, 1) * math.pi / 2
        return FLOOR_PLACES + _ARMS_LENGTH * np.dstack([np.cos(yaws), np.sin(yaws)])

    def shares(self, panorama: Panorama) -> Array:
        """Of the odds, for each of its things."""
        return np.bincount(panorama.owners.ravel(), self.odds.ravel(), len(panorama.things) + 1)[1:]


class Predictor:
    def __init__(self, network: LingUNet, words: Sequence[str]) -> None:
        """One with no words is deaf, as the ablation is."""
        self.network, self.vocabulary, self.tidy = network, numbered(words), Tidier(words)

    @staticmethod
    def load(file: str = "") -> "Predictor":
        path = Path(file or SHIPPED_PREDICTOR)
        trained = Trained(path, *load_weights(path, PART))
        words = trained.card["words"].split()
        trained.fill("predictor", network := LingUNet(len(words)))
        return Predictor(network.eval().to("cuda" if has_cuda() else "cpu"), words)

    def _words(self, sentence: str) -> list[torch.Tensor]:
        encoded = encode([self.tidy(sentence)], self.vocabulary)
        return [torch.from_numpy(it).to(self.network.floor.device) for it in encoded]

    @torch.inference_mode()
    def verb_of(self, sentence: str) -> Verb:
        return VERBS[int(self.network.verbs(self.network.reader(*self._words(sentence))[0]).argmax())]

    @torch.inference_mode()
    def predict(self, panorama: Panorama, sentence: str, verb: Verb) -> Prediction:
        device, words = self.network.floor.device, self._words(sentence)
        scene, is_place = scene_of(panorama.labels[None], panorama.ranges[None], device), [verb == Verb.GO_TO]
        outputs = self.network(
            scene, torch.tensor([0], device=device), *words, torch.tensor(is_place, device=device)
        )
        odds, facings = (
            outputs.logits[0].softmax(0).cpu().numpy(),
            outputs.facings[0].log_softmax(0).cpu().numpy(),
        )
        return Prediction(verb, odds[:-1].reshape(ROWS, COLUMNS), float(odds[-1]), facings)
