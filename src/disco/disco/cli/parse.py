"""`disco parse`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from disco.cli.common import AsJson, ParserFile
from disco_core.errors import BadInput
from disco_core.files import read_text

if TYPE_CHECKING:
    from disco_task.interpreter import Chain

MAX_FILE_BYTES = 20_000_000


def parse(
    sentence: Annotated[str, typer.Argument(help="The sentence to parse.", show_default=False)] = "",
    file: Annotated[Path | None, typer.Option(help="A UTF-8 file with a sentence on each line.")] = None,
    best_guess: Annotated[
        bool, typer.Option("--best-guess", help="Read it as `disco eval` does: guess what it leaves out.")
    ] = False,
    parser: ParserFile = "",
    as_json: AsJson = False,
) -> None:
    """Print a sentence's task parameters, or why it is refused, as a line of JSON.

    Example: disco parse "put a slice of cold tomato on the counter"
    """
    from disco_task.language import check_sentences

    if file and sentence:
        raise BadInput("give a sentence or --file, not both")
    if not file:
        check_sentences(sentence)
    lines = read_text(file, "sentence file", MAX_FILE_BYTES).splitlines() if file else [sentence]
    numbered = {number: line.strip() for number, line in enumerate(lines, 1) if line.strip()}
    sentences = list(numbered.values())
    if not sentences:
        raise BadInput(f"{file} holds no sentences; write one on each line")

    from disco_task.interpreter import Interpreter
    from disco_task.parser import Parser

    interpreter = Interpreter(Parser.load(parser))
    chains = interpreter.guess_all(sentences) if best_guess else interpreter.read_all(sentences)
    for (number, text), chain in zip(numbered.items(), chains, strict=True):
        where = {"line": number} if file and isinstance(chain, BadInput) else {}
        print(json.dumps({"sentence": text, **_answer(chain), **where}))
        if isinstance(chain, BadInput) and not file:
            raise chain


def _answer(chain: "Chain | BadInput") -> dict[str, Any]:
    if isinstance(chain, BadInput):
        return {"refused": str(chain)}
    tasks = [{**asdict(it.parameters), "confidence": round(it.confidence, 3)} for it in chain]
    return tasks[0] if len(tasks) == 1 else {"tasks": tasks}
