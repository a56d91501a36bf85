"""`disco train parser`."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from disco_core.inference import on_torch
from disco_core.weights import save_weights
from disco_lab.training.optimizer import Optimizer, best_device, mixed_precision
from disco_lab.training.sentences import Example, ExampleMaker, Sentence
from disco_task.decoding import HEADS, known_pairs
from disco_task.parser import Parser, tokens_of
from disco_task.parser_network import ParserNetwork

_NO_LABEL = -100


@dataclass(frozen=True)
class ParserRecipe:
    base: str = "sentence-transformers/all-MiniLM-L6-v2"
    epochs: int = 7
    batch: int = 64
    learning_rate: float = 2e-4
    seed: int = 0


def score_parser(parser: Parser, sentences: Sequence[Sentence]) -> dict[str, float]:
    """Percent of sentences whose best guess has all five parameters right."""

    def percent_right(requests: Sequence[tuple[str, Sequence[str]]]) -> float:
        pairs = zip(parser.guess_all(requests), sentences, strict=True)
        return round(100 * sum(it.parameters == truth.parameters for it, truth in pairs) / len(requests), 1)

    return {
        "sentences": len(sentences),
        "goal": percent_right([(it.goal, ()) for it in sentences]),
        "goal_and_steps": percent_right([(it.goal, it.steps) for it in sentences]),
    }


def _batches(examples: list[Example], size: int, rng: random.Random) -> list[list[Example]]:
    """Shuffled batches of texts of about one length, so that little of the work is padding."""
    examples.sort(key=lambda example: len(example.text) * rng.uniform(0.75, 1.25))
    batches = [examples[start : start + size] for start in range(0, len(examples), size)]
    rng.shuffle(batches)
    return batches


def _loss(network: ParserNetwork, batch: list[Example]) -> Tensor:
    labels = [
        [choices.index(example.labels[name]) if name in example.labels else _NO_LABEL for example in batch]
        for name, choices in HEADS.items()
    ]
    tokens = tokens_of(network.tokenizer, [example.text for example in batch])
    logits = network(*(torch.tensor(it, device=network.attention.weight.device) for it in tokens))
    targets = torch.tensor(labels, device=logits[0].device)
    losses = [
        cross_entropy(head, target, reduction="sum", label_smoothing=0.02, ignore_index=_NO_LABEL)
        for head, target in zip(logits, targets, strict=True)
    ]
    return torch.stack(losses).sum() / len(batch)


def train_parser(
    train: Sequence[Sentence],
    held_out: Sequence[Sentence],
    out: Path,
    recipe: ParserRecipe,
    on_progress: Callable[[float], None],
) -> dict[str, Any]:
    """Writes the weights to `out` and returns their card."""
    torch.manual_seed(recipe.seed)
    device = best_device()
    network = ParserNetwork(recipe.base).to(device).train()
    maker = ExampleMaker(train, sorted(network.tokenizer.get_vocab()), recipe.seed)
    trained = network.trained_parameters()
    groups = [
        {"params": [p for name, p in trained.items() if name.startswith("encoder") == inside], "lr": rate}
        for inside, rate in ((True, recipe.learning_rate), (False, 10 * recipe.learning_rate))
    ]
    optimizer = Optimizer(torch.optim.AdamW(groups, weight_decay=0.01, fused=True))
    for epoch in range(recipe.epochs):
        batches = _batches(maker.epoch(), recipe.batch, maker.random)
        for index, batch in enumerate(batches):
            done = (epoch + index / len(batches)) / recipe.epochs
            with mixed_precision(device):
                loss = _loss(network, batch)
            optimizer.step(loss, min(1.0, done / 0.06 + 0.01) * (1 + math.cos(math.pi * done)) / 2)
            on_progress(done)
    known = known_pairs(sentence.parameters for sentence in train)
    card = {
        **asdict(recipe),
        "command": "disco train parser --alfred DIR",
        "data": f"{len(train)} sentences of ALFRED's train split, and model-written variations",
        "body": "any",
        "tune": score_parser(Parser(network.tokenizer, on_torch(network), known), held_out),
    }
    tensors = {name: value.detach().half().cpu().numpy() for name, value in trained.items()}
    save_weights(out, "parser", tensors | known, card)
    return card
