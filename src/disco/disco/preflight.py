"""What is checked before any node starts, so that a download is the last thing to happen."""

import os
from pathlib import Path

from disco.graph import Options


def check_weights(options: Options) -> str:
    from disco_control.fine.policy import policy_file, policy_files
    from disco_core.settings import make_settings
    from disco_perception.models import weight_files

    settings = make_settings(options.preset, options.switches)
    files = weight_files(options.perception, options.weights, options.sim)
    files += policy_files(settings, policy_file(settings, options.policy, options.weights), options.sim)
    return ", ".join(file.name for file in files) or "none needed"


def preflight(options: Options) -> None:
    """On the embedded simulator each node's own checks are enough."""
    engine = options.engine
    os.environ.update(options.slot)
    if engine.is_thor:
        from disco_sim_bridge.alfred.dataset import Alfred
        from disco_sim_bridge.thor.rooms import thor_room

        check_weights(options)
        if options.episode:
            Alfred(Path(options.alfred)).trajectory(options.episode, options.repeat)
        else:
            thor_room(options.home)
        engine.prepare(for_alfred=bool(options.episode))
