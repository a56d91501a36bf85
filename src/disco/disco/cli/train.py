"""`disco train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from disco.cli.common import AlfredFolder, AsJson, progress, show, table

app = typer.Typer(
    help="Train one of the agent's models.\n\n"
    "Example: disco train parser --alfred ~/alfred --out parser.safetensors",
    rich_markup_mode=None,
)
Out = Annotated[Path, typer.Option(help="The weights file to write. Its card goes beside it, as JSON.")]
Data = Annotated[list[Path] | None, typer.Option(help="A folder from `disco collect`; may be repeated.")]
Minutes = Annotated[float, typer.Option(min=0, help="Train each network this long, in place of --samples.")]
Samples = Annotated[int, typer.Option(min=0, help="For each network; 0 for the family's own schedule.")]
BatchSize = Annotated[int, typer.Option(min=0, max=2048, help="0 for the family's own.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31)]
Start = Annotated[
    Path | None, typer.Option(help="Go on from these weights, with a --seed that they did not use.")
]
_HELD_OUT = "A folder from `disco collect --split tune`, to score on."


@app.command()
def parser(
    alfred: AlfredFolder,
    out: Out = Path("runs/parser.safetensors"),
    base: Annotated[str, typer.Option(help="A BERT-family encoder: a Hugging Face name, or a folder.")] = "",
    epochs: Annotated[int | None, typer.Option(min=1, help="[default: 7]")] = None,
    limit: Annotated[
        int | None, typer.Option(min=50, help="Use a seeded sample of this many sentences.")
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Fine-tune the sentence parser on ALFRED's train split, and score it on the tune rooms.

    Example: disco train parser --alfred ~/alfred --out parser.safetensors
    """
    from disco_lab.training.parser import ParserRecipe, train_parser
    from disco_lab.training.sentences import load_sentences
    from disco_sim_bridge.alfred.dataset import Alfred

    recipe = ParserRecipe(base or ParserRecipe.base, epochs or ParserRecipe.epochs, seed=seed)
    out.parent.mkdir(parents=True, exist_ok=True)  # fail now, not after an hour
    train, tune = (load_sentences(Alfred(alfred), split, limit, seed) for split in ("train", "tune"))
    with progress("training the parser") as report:
        card = train_parser(train, tune, out, recipe, report)
    show(
        card,
        as_json,
        lambda: f"Wrote {out}. All five parameters right on {card['tune']['goal']}% of tune's goals.",
    )


@app.command()
def priors(
    alfred: AlfredFolder,
    out: Out = Path("runs/priors.safetensors"),
    per_room: Annotated[int, typer.Option(min=1, help="How many scenes to count in each room.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Count where each class is kept in ALFRED's train rooms, for the search.

    Example: disco train priors --alfred ~/alfred --out priors.safetensors
    """
    from disco_lab.training.priors import train_priors
    from disco_sim_bridge.alfred.dataset import Alfred

    out.parent.mkdir(parents=True, exist_ok=True)
    with progress("counting") as report:
        card = train_priors(Alfred(alfred), per_room, out, report)
    show(card, as_json, lambda: f"Wrote {out}, from {card['data']}.")


def _report(card: dict[str, Any], out: Path) -> str:
    if "held_out" not in card:
        return f"That network is finished. {out} is written when the others are."
    scores = table([row for row in card["held_out"].items() if not isinstance(row[1], dict)])
    return f"Wrote {out} and {out.with_suffix('.png')}. On the held-out rooms:\n{scores}"


@app.command()
def perception(
    alfred: Annotated[
        Path | None, typer.Option(help="Draw frames in ALFRED's train rooms as they are needed.")
    ] = None,
    data: Data = None,
    held_out: Annotated[
        Path | None, typer.Option(help=f"{_HELD_OUT}  [default: ALFRED's tune rooms]")
    ] = None,
    out: Out = Path("runs/perception.safetensors"),
    family: Annotated[str, typer.Option(help="compact, or paper for Mask R-CNN and two U-Nets.")] = "compact",
    only: Annotated[
        str,
        typer.Option(
            help="Train just this network: frame or closeup; for paper, instances, depth or affordances."
        ),
    ] = "",
    minutes: Minutes = 0,
    samples: Samples = 0,
    batch: BatchSize = 0,
    learning_rate: Annotated[
        float, typer.Option(min=0, max=1, help="0 for the family's own, or 0.3 of that with --start.")
    ] = 0,
    base: Annotated[
        str,
        typer.Option(help="The backbone's pretrained weights: a safetensors file, or for paper a timm name."),
    ] = "",
    start: Start = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Train perception, and score it on held-out rooms. Run it again to resume.

    Example: disco train perception --alfred ~/alfred --minutes 20
    """
    from disco_lab.training.perception import train_perception
    from disco_lab.training.run import Run

    run = Run(
        out, family, alfred, data or (), held_out, minutes, samples, batch, base, seed, start, learning_rate
    )
    with progress("training") as report:
        card = train_perception(run, only, report)
    show(card, as_json, lambda: _report(card, out))


@app.command()
def fine_policy(
    data: Data,
    held_out: Annotated[Path, typer.Option(help=_HELD_OUT)],
    out: Out = Path("runs/fine-policy.safetensors"),
    family: Annotated[str, typer.Option(help="compact, or paper for ResNet-50.")] = "compact",
    minutes: Minutes = 0,
    samples: Samples = 0,
    batch: BatchSize = 0,
    start: Start = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Clone the fine policy from `disco collect approaches`, and score it. Run it again to resume.

    Example: disco train fine-policy --data runs/approaches --held-out runs/tune-approaches
    """
    from disco_lab.training.fine_policy import train_fine_policy
    from disco_lab.training.run import Run

    run = Run(out, family, None, data or (), held_out, minutes, samples, batch, seed=seed, start=start)
    with progress("training") as report:
        card = train_fine_policy(run, report)
    show(card, as_json, lambda: _report(card, out))


def _wrote(card: dict[str, Any], out: Path) -> str:
    return f"Wrote {out}, after {card['training']['samples']} samples. `disco eval-goals` scores it."


@app.command()
def goal_predictor(
    data: Data,
    out: Out = Path("runs/goal-predictor.safetensors"),
    language: Annotated[
        bool, typer.Option(help="--no-language is the ablation that is told nothing.")
    ] = True,
    joint: Annotated[
        bool,
        typer.Option(
            "--joint", help="The ablation that learns with an action generator, from rewards alone."
        ),
    ] = False,
    minutes: Minutes = 0,
    samples: Samples = 0,
    batch: BatchSize = 0,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Train LingUNet on `disco collect directions`. Run it again to resume.

    Example: disco train goal-predictor --data runs/directions
    """
    from disco_lab.goals.training import train_predictor
    from disco_lab.training.run import Run

    run = Run(out, "", folders=data or (), minutes=minutes, samples=samples, batch=batch, seed=seed)
    with progress("training") as report:
        card = train_predictor(run, language, joint, report)
    show(card, as_json, lambda: _wrote(card, out))


@app.command()
def action_generator(
    data: Data,
    out: Out = Path("runs/action-generator.safetensors"),
    recurrence: Annotated[bool, typer.Option(help="--no-recurrence is the ablation with no memory.")] = True,
    minutes: Minutes = 0,
    samples: Samples = 0,
    batch: BatchSize = 0,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Train the policy that walks to a goal, on `disco collect directions`. Run it again to resume.

    Example: disco train action-generator --data runs/directions
    """
    from disco_lab.goals.training import train_generator
    from disco_lab.training.run import Run

    run = Run(out, "", folders=data or (), minutes=minutes, samples=samples, batch=batch, seed=seed)
    with progress("training") as report:
        card = train_generator(run, recurrence, report)
    show(card, as_json, lambda: _wrote(card, out))
