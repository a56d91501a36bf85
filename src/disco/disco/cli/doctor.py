"""`disco doctor`."""

import typer

from disco.cli.common import (
    AlfredName,
    AsJson,
    Device,
    Display,
    Perception,
    PolicyFile,
    Sim,
    ThorBinary,
    ThorTimeout,
    Weights,
    show,
    table,
)
from disco.graph import Options


def doctor(
    sim: Sim = Options.sim,
    thor_binary: ThorBinary = "",
    thor_timeout: ThorTimeout = Options.thor_timeout,
    x_display: Display = "",
    device: Device = "",
    alfred: AlfredName = "",
    perception: Perception = Options.perception,
    weights: Weights = "",
    policy: PolicyFile = "",
    as_json: AsJson = False,
) -> None:
    """Check what a run with these options needs, and say how to mend it. Exits 1 if anything is amiss.

    Example: disco doctor --sim ai2thor --x-display 0 --weights ~/DISCO/weights --alfred ~/alfred
    """
    given = {name: value for name, value in locals().items() if name != "as_json"}
    from disco.doctor import examine

    findings = list(examine(Options(**given).normalised()))
    report = {"ok": all(it.ok for it in findings), "checks": [it._asdict() for it in findings]}
    show(report, as_json, lambda: table([["ok" if it.ok else "FAIL", it.name, it.detail] for it in findings]))
    raise typer.Exit(0 if report["ok"] else 1)
