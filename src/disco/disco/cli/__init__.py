"""The `disco` command. Each subcommand imports what it needs when it runs, so that `--help` is quick."""

import signal
import sys

import typer

from disco.cli import bench, collect, doctor, evaluate, explore, goals, maps, parse, robots, run, train
from disco_core.errors import BadInput, GraphError

app = typer.Typer(
    help="A household robot that follows typed instructions.\n\n"
    'Example: disco run "put a heated apple in the bin"',
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(run.run)
app.command()(run.send)
app.command()(explore.explore)
app.command()(robots.robot)
app.command("test-robot")(robots.simulate_robot)
app.command()(parse.parse)
app.command("map")(maps.make_map)
app.command()(maps.where)
app.command("eval")(evaluate.evaluate)
app.command("eval-perception")(evaluate.evaluate_perception)
app.command("eval-goals")(goals.evaluate_goals)
app.command("eval-robot")(robots.evaluate_robot)
app.command()(evaluate.compare)
app.command()(evaluate.replay)
app.command()(evaluate.submission)
app.command()(collect.collect)
app.add_typer(train.app, name="train")
app.command()(bench.bench)
app.command()(doctor.doctor)


def _fail(message: object, status: int) -> None:
    print(f"disco: {' '.join(str(message).split())}", file=sys.stderr)
    sys.exit(status)


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: _fail("interrupted", 128 + number))
    try:
        sys.exit(app(args=sys.argv[1:] or ["--help"], prog_name="disco", standalone_mode=False))
    except BadInput as error:
        _fail(error, 2)
    except GraphError as error:
        _fail(error, 1)
    except OSError as error:
        _fail(error, 2)
    except typer.TyperException as error:
        _fail(f"{error.format_message().rstrip('.')}; see --help", 2)
