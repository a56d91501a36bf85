"""Sentences to task parameters, by a fine-tuned BERT-family encoder with a head for each parameter."""

from collections.abc import Sequence
from pathlib import Path

import torch
from huggingface_hub import try_to_load_from_cache
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging as transformers_logging

from disco_core.errors import BadInput
from disco_core.geometry import Array
from disco_core.weights import load_weights
from disco_task.decoding import GUESSED_RIVAL, HEADS, decode, known_pairs, with_names
from disco_task.language import SHIPPED_PARSER, Reading

MAX_TOKENS = 256
BATCH = 64


def as_text(sentence: str, steps: Sequence[str] = ()) -> str:
    goal = " ".join(sentence.split())
    return f"{goal} [SEP] {' '.join(steps)}" if steps else goal


class ParserNetwork(nn.Module):
    def __init__(self, base: str) -> None:
        super().__init__()
        transformers_logging.set_verbosity_error()
        transformers_logging.disable_progress_bar()
        try:
            # Once it is here, a run needs no network and tells no one that it has started.
            is_cached = not Path(base).is_dir() and isinstance(
                try_to_load_from_cache(base, "model.safetensors"), str
            )
            self.tokenizer = AutoTokenizer.from_pretrained(base, local_files_only=is_cached)
            self.encoder = AutoModel.from_pretrained(base, dtype=torch.float32, local_files_only=is_cached)
        except (OSError, ValueError) as error:
            raise BadInput(
                f"cannot load the text encoder {base!r}; the first run downloads it from huggingface.co"
            ) from error
        # Frozen, the word table need not be shipped, and words that ALFRED lacks keep their meaning.
        self.encoder.get_input_embeddings().requires_grad_(False)
        width = self.encoder.config.hidden_size
        self.attention = nn.Linear(width, len(HEADS))
        self.heads = nn.ModuleList(nn.Linear(width, len(choices)) for choices in HEADS.values())

    def forward(self, texts: list[str]) -> list[Tensor]:
        """The logits of each head."""
        tokens = self.tokenizer(
            texts, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"
        ).to(self.attention.weight.device)
        words = self.encoder(**tokens).last_hidden_state
        focus = self.attention(words).masked_fill(tokens["attention_mask"][..., None] == 0, -1e4).softmax(1)
        pooled = focus.transpose(1, 2) @ words
        return [head(pooled[:, index]) for index, head in enumerate(self.heads)]

    def trained_parameters(self) -> dict[str, nn.Parameter]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}


class Parser:
    def __init__(self, network: ParserNetwork, known: dict[str, Array]) -> None:
        self.network, self.known = network, known

    @staticmethod
    def load(file: str = "") -> "Parser":
        """With no file, the shipped weights."""
        path = Path(file or SHIPPED_PARSER)
        tensors, card = load_weights(path, "parser")
        network = ParserNetwork(card["base"])
        expected = {name: tuple(value.shape) for name, value in network.trained_parameters().items()}
        expected |= {name: table.shape for name, table in known_pairs([]).items()}
        if expected != {name: value.shape for name, value in tensors.items()}:
            raise BadInput(
                f"weights {path} do not fit {card['base']}; make new ones with `disco train parser`"
            )
        network.load_state_dict({name: torch.tensor(value) for name, value in tensors.items()}, strict=False)
        return Parser(network, {name: tensors[name] for name in known_pairs([])})

    def guess_all(self, requests: Sequence[tuple[str, Sequence[str]]]) -> list[Reading]:
        """From goals and their steps. It fills in what is usual in ALFRED and left unsaid."""
        beliefs = self.beliefs([as_text(*request) for request in requests])
        return [
            decode(with_names(beliefs[as_text(*request)], *request), self.known, GUESSED_RIVAL)
            for request in requests
        ]

    @torch.inference_mode()
    def beliefs(self, texts: Sequence[str]) -> dict[str, dict[str, Array]]:
        """For each text, each head's probabilities."""
        self.network.eval()
        beliefs = {}
        by_length = sorted(set(texts), key=lambda text: (len(text), text))  # batches need little padding
        for start in range(0, len(by_length), BATCH):
            batch = by_length[start : start + BATCH]
            heads = [logits.double().softmax(1).cpu().numpy() for logits in self.network(batch)]
            for text, *rows in zip(batch, *heads, strict=True):
                beliefs[text] = dict(zip(HEADS, rows, strict=True))
        return beliefs
