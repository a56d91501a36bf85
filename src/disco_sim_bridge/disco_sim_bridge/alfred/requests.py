"""What the agent is told about an episode."""

import unicodedata
from pathlib import Path

from pydantic import AliasChoices, Field

from disco_core.documents import ForeignEntry, read_json
from disco_core.errors import BadInput, known_name
from disco_core.tasks import TaskParameters, TaskRequest, TaskType
from disco_sim_bridge.alfred.episode import KindOfTask, Trajectory

LANGUAGES = ("goal", "steps", "oracle")


class _Parse(ForeignEntry):
    task_type: KindOfTask
    object_target: str | None
    parent_target: str | None = None
    mrecep_target: str | None = None
    sliced: bool = Field(False, validation_alias=AliasChoices("sliced", "object_sliced"))


def _squashed(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split()).casefold()


class Parses:
    """Another parser's predictions, by sentence. Step sentences are run together, as in the paper's."""

    def __init__(self, file: Path) -> None:
        self.file = file
        cure = "it must map each sentence to its parameters"
        self._exact = read_json(file, "file of parses", dict[str, _Parse], cure)
        self._loose = {_squashed(sentence): parse for sentence, parse in self._exact.items()}

    def __getitem__(self, text: str) -> TaskParameters:
        if not (parse := self._exact.get(text) or self._loose.get(_squashed(text))):
            raise BadInput(
                f"{self.file} has no parse of {text[:200]!r}; it must cover every episode of the run"
            )
        # A predictor fills every slot, also those that the kind of task does not use.
        return TaskParameters(
            parse.task_type,
            parse.object_target or "",
            (parse.parent_target or "") * (parse.task_type != TaskType.EXAMINE),
            (parse.mrecep_target or "") * (parse.task_type == TaskType.STACK),
            parse.sliced,
        )


def request_for(
    trajectory: Trajectory, repeat: int, language: str, parses: Parses | None = None
) -> TaskRequest:
    language, annotation = known_name(language, LANGUAGES, "language"), trajectory.annotations[repeat]
    steps = tuple(annotation.high_descs) if language == "steps" else ()
    if language == "oracle" and parses:
        raise BadInput("oracle language takes no parses; leave out --parses or --language oracle")
    given = parses["".join(steps) or annotation.task_desc] if parses else None
    parameters = trajectory.parameters if language == "oracle" else given
    return TaskRequest(annotation.task_desc, steps, parameters, best_guess=True)
