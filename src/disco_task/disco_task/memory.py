"""What the task node keeps from one task to the next, so that "it" and "the mug" can refer back."""

from dataclasses import dataclass, field


@dataclass
class Memory:
    held: str = ""  # the class in the hand
    topics: list[str] = field(default_factory=list)  # the classes of the latest task; its object is last
    instances: dict[str, int] = field(default_factory=dict)  # the last of each class that was acted on
    left_open: set[str] = field(default_factory=set)
    sliced: set[str] = field(default_factory=set)  # classes of which there are slices

    @property
    def antecedents(self) -> list[str]:
        """For "it"; the likeliest is last."""
        return self.topics + [self.held] * (bool(self.held) and self.held not in self.topics[-1:])
