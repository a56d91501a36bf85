"""`disco train`."""

from pathlib import Path
from typing import Annotated

import typer

from disco.cli.common import AlfredFolder, AsJson, progress, show

app = typer.Typer(
    help="Train one of the agent's models.\n\n"
    "Example: disco train parser --alfred ~/alfred --out parser.safetensors",
    rich_markup_mode=None,
)
Out = Annotated[Path, typer.Option(help="The weights file to write. Its card goes beside it, as JSON.")]


@app.command()
def parser(
    alfred: AlfredFolder,
    out: Out = Path("runs/parser.safetensors"),
    base: Annotated[str, typer.Option(help="A BERT-family encoder: a Hugging Face name, or a folder.")] = "",
    epochs: Annotated[int | None, typer.Option(min=1, help="[default: 7]")] = None,
    limit: Annotated[
        int | None, typer.Option(min=50, help="Use a seeded sample of this many sentences.")
    ] = None,
    seed: int = 0,
    as_json: AsJson = False,
) -> None:
    """Fine-tune the sentence parser on ALFRED's train split, and score it on the tune rooms.

    Example: disco train parser --alfred ~/alfred --out parser.safetensors
    """
    from disco_lab.training.parser import ParserRecipe, train_parser
    from disco_lab.training.sentences import load_sentences
    from disco_sim_bridge.alfred.dataset import Alfred, sample

    recipe = ParserRecipe(base or ParserRecipe.base, epochs or ParserRecipe.epochs, seed=seed)
    out.parent.mkdir(parents=True, exist_ok=True)  # fail now, not after an hour
    train, tune = (sample(load_sentences(Alfred(alfred), split), limit, seed) for split in ("train", "tune"))
    with progress("training the parser") as report:
        card = train_parser(train, tune, out, recipe, report)
    show(
        card,
        as_json,
        lambda: f"Wrote {out}. All five parameters right on {card['tune']['goal']}% of tune's goals.",
    )
