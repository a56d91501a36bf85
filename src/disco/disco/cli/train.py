"""`disco train`."""

from pathlib import Path
from typing import Annotated

import typer

from disco.cli.common import AlfredFolder, AsJson, progress, show, table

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


@app.command()
def perception(
    alfred: AlfredFolder,
    out: Out = Path("runs/perception.safetensors"),
    minutes: Annotated[float, typer.Option(min=0.01, help="How long to train.")] = 20,
    batch: Annotated[int, typer.Option(min=2)] = 96,
    base: Annotated[
        str, typer.Option(help="A file with the backbone's weights, in place of a download.")
    ] = "",
    seed: Annotated[int, typer.Option(min=0)] = 0,
    as_json: AsJson = False,
) -> None:
    """Train the compact perception network on frames rendered as it goes. Run it again to resume.

    Example: disco train perception --alfred ~/alfred --minutes 20
    """
    from disco_lab.training.perception import PerceptionRecipe, train_perception

    with progress("training perception") as report:
        card = train_perception(alfred, out, PerceptionRecipe(minutes, batch, seed=seed, base=base), report)
    scores = table([row for row in card["tune"].items() if not isinstance(row[1], dict)])
    show(card, as_json, lambda: f"Wrote {out} and {out.with_suffix('.png')}. On the tune rooms:\n{scores}")
