"""`disco doctor`."""

import typer

from disco.cli.common import (
    AlfredName,
    AsJson,
    Device,
    Display,
    Perception,
    PolicyFile,
    RobotFile,
    Sim,
    ThorBinary,
    ThorTimeout,
    Weights,
    show,
    table,
)
from disco.graph import ROBOT_NAMESPACE, Options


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
    robot: RobotFile = "",
    as_json: AsJson = False,
) -> None:
    """Check what a run with these options needs, and say how to mend it. Exits 1 if anything is amiss.

    With --robot it listens to that robot's topics instead, and moves nothing.

    Example: disco doctor --sim ai2thor --x-display 0 --weights ~/DISCO/weights --alfred ~/alfred
    """
    given = {name: value for name, value in locals().items() if name not in ("robot", "as_json")}
    from disco.doctor import examine, examine_robot

    findings = list(
        examine_robot(robot, ROBOT_NAMESPACE) if robot else examine(Options(**given).normalised())
    )
    report = {
        "ok": all(it.ok for it in findings),
        "checks": [{"name": it.name, "ok": it.ok, "detail": it.detail} for it in findings],
    }
    show(
        report,
        as_json,
        lambda: table([[("ok", "warn", "FAIL")[it.level], it.name, it.detail] for it in findings]),
    )
    raise typer.Exit(0 if report["ok"] else 1)
