"""The action generator's network."""

import torch
from torch import Tensor, nn

from disco_control.generator.policy import ACTIONS, FEATURES, STATE


class GeneratorNetwork(nn.Module):
    def __init__(self, is_recurrent: bool) -> None:
        """One that is not forgets its state at each step, as the ablation does."""
        super().__init__()
        self.is_recurrent, width = is_recurrent, STATE // 2
        self.stem = nn.Sequential(nn.Linear(FEATURES, width), nn.ReLU())
        self.gates = nn.Linear(2 * width, 4 * width)
        self.head = nn.Sequential(nn.Linear(2 * width, width), nn.ReLU(), nn.Linear(width, ACTIONS))

    def forward(self, features: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """One step of an LSTM: the actions' logits, and the next state."""
        seen, (hidden, cell) = self.stem(features), (state * float(self.is_recurrent)).chunk(2, 1)
        write, keep, show, news = self.gates(torch.cat([seen, hidden], 1)).chunk(4, 1)
        cell = (keep + 1).sigmoid() * cell + write.sigmoid() * news.tanh()
        hidden = show.sigmoid() * cell.tanh()
        return self.head(torch.cat([seen, hidden], 1)), torch.cat([hidden, cell], 1)
