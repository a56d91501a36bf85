"""`disco parse`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from disco.cli.common import AsJson, ParserFile
from disco_core.errors import BadInput
from disco_core.files import read_text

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
    from disco_task.language import Kind, check_sentences, refusal

    if file and sentence:
        raise BadInput("give a sentence or --file, not both")
    if not file:
        check_sentences(sentence)
    lines = read_text(file, "sentence file", MAX_FILE_BYTES).splitlines() if file else [sentence]
    sentences = [line.strip() for line in lines if line.strip()]
    if not sentences:
        raise BadInput(f"{file} holds no sentences; write one on each line")

    from disco_task.parser import Parser, as_text

    answers: dict[str, dict[str, Any]] = {}
    for text in sentences:
        try:
            check_sentences(text)
        except BadInput as error:
            answers[text] = {"refused": str(error)}
    readable = [text for text in sentences if text not in answers]
    for text, reading in zip(
        readable, Parser.load(parser).read_all([as_text(t) for t in readable], best_guess), strict=True
    ):
        understood = {**asdict(reading.parameters), "confidence": round(reading.confidence, 3)}
        answers[text] = (
            understood
            if best_guess or reading.kind == Kind.TASK
            else {"refused": refusal(text, reading.kind)}
        )
    for text in sentences:
        print(json.dumps({"sentence": text, **answers[text]}))
    if not file and "refused" in answers[sentences[0]]:
        raise BadInput(answers[sentences[0]]["refused"])
