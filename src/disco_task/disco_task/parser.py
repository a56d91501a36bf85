"""Sentences to task parameters."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from tokenizers import Tokenizer

from disco_core.cache import kept
from disco_core.errors import BadInput
from disco_core.geometry import Array
from disco_core.inference import Runner, on_cpu
from disco_core.weights import load_weights
from disco_task.decoding import GUESSED_RIVAL, HEADS, decode, known_pairs, with_names
from disco_task.language import SHIPPED_PARSER, Reading

if TYPE_CHECKING:
    from disco_task.parser_network import ParserNetwork

BATCH = 64


def as_text(sentence: str, steps: Sequence[str] = ()) -> str:
    goal = " ".join(sentence.split())
    return f"{goal} [SEP] {' '.join(steps)}" if steps else goal


def tokens_of(tokenizer: Tokenizer, texts: list[str]) -> tuple[Array, Array]:
    """And their mask."""
    encoded = tokenizer.encode_batch(texts)
    return np.array([it.ids for it in encoded]), np.array([it.attention_mask for it in encoded])


def _filled(path: Path, tensors: dict[str, Array], base: str) -> "ParserNetwork":
    import torch

    from disco_task.parser_network import ParserNetwork

    network = ParserNetwork(base)
    expected = {name: tuple(value.shape) for name, value in network.trained_parameters().items()}
    if expected != {name: it.shape for name, it in tensors.items() if name not in known_pairs([])}:
        raise BadInput(f"weights {path} do not fit {base}; make new ones with `disco train parser`")
    network.load_state_dict({name: torch.tensor(value) for name, value in tensors.items()}, strict=False)
    return network


class Parser:
    def __init__(self, tokenizer: Tokenizer, run: Runner, known: dict[str, Array]) -> None:
        self.tokenizer, self._run, self.known = tokenizer, run, known

    @staticmethod
    def load(file: str = "") -> "Parser":
        """With no file, the shipped weights. After the first time, it needs neither torch nor the base."""
        path = Path(file or SHIPPED_PARSER)
        tensors, card = load_weights(path, "parser")
        if any(np.shape(tensors.get(name, ())) != table.shape for name, table in known_pairs([]).items()):
            raise BadInput(f"weights {path} are for other classes; make new ones with `disco train parser`")
        build, made_of = (
            cache(lambda: _filled(path, tensors, card["base"])),
            (path, Path(__file__).with_name("parser_network.py")),
        )
        tokenizer = kept(
            "words.json",
            lambda: build().tokenizer.to_str().encode(),
            lambda it: Tokenizer.from_file(str(it)),
            made_of,
        )
        example = tokens_of(tokenizer, ["find a mug", "put a heated apple in the bin"])
        run = on_cpu("parser", build, example, *made_of, is_text=True, is_exact=True)
        return Parser(tokenizer, run, {name: tensors[name] for name in known_pairs([])})

    def guess_all(self, requests: Sequence[tuple[str, Sequence[str]]]) -> list[Reading]:
        """From goals and their steps. It fills in what is usual in ALFRED and left unsaid."""
        beliefs = self.beliefs([as_text(*request) for request in requests])
        return [
            replace(
                decode(with_names(beliefs[as_text(goal, steps)], goal, steps), self.known, GUESSED_RIVAL),
                first_step=steps[0] if steps else "",
            )
            for goal, steps in requests
        ]

    def beliefs(self, texts: Sequence[str]) -> dict[str, dict[str, Array]]:
        """For each text, each head's probabilities."""
        beliefs = {}
        by_length = sorted(set(texts), key=lambda text: (len(text), text))  # batches need little padding
        for start in range(0, len(by_length), BATCH):
            batch = by_length[start : start + BATCH]
            odds = [
                np.exp(it - it.max(axis=1, keepdims=True), dtype=float)
                for it in self._run(*tokens_of(self.tokenizer, batch))
            ]
            heads = [it / it.sum(axis=1, keepdims=True) for it in odds]
            for text, *rows in zip(batch, *heads, strict=True):
                beliefs[text] = dict(zip(HEADS, rows, strict=True))
        return beliefs
