"""A fine-tuned BERT-family encoder, with a head for each parameter of a task."""

from pathlib import Path

import torch
from huggingface_hub import try_to_load_from_cache
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging as transformers_logging

from disco_core.errors import BadInput
from disco_task.decoding import HEADS

_MAX_TOKENS = 256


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
            tokenizer = AutoTokenizer.from_pretrained(base, local_files_only=is_cached)
            self.encoder = AutoModel.from_pretrained(base, dtype=torch.float32, local_files_only=is_cached)
        except (OSError, ValueError) as error:
            raise BadInput(
                f"cannot load the text encoder {base!r}; the first run downloads it from huggingface.co"
            ) from error
        self.tokenizer = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self.tokenizer.enable_truncation(_MAX_TOKENS)
        self.tokenizer.enable_padding(pad_id=tokenizer.pad_token_id, pad_token=tokenizer.pad_token)
        # Frozen, the word table need not be shipped, and words that ALFRED lacks keep their meaning.
        self.encoder.get_input_embeddings().requires_grad_(False)
        width = self.encoder.config.hidden_size
        self.attention = nn.Linear(width, len(HEADS))
        self.heads = nn.ModuleList(nn.Linear(width, len(choices)) for choices in HEADS.values())

    def forward(self, tokens: Tensor, mask: Tensor) -> list[Tensor]:
        """The logits of each head."""
        words = self.encoder(input_ids=tokens, attention_mask=mask).last_hidden_state
        focus = self.attention(words).masked_fill(mask[..., None] == 0, -1e4).softmax(1)
        pooled = focus.transpose(1, 2) @ words
        return [head(pooled[:, index]) for index, head in enumerate(self.heads)]

    def trained_parameters(self) -> dict[str, nn.Parameter]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}
