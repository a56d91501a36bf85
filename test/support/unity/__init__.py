"""A stand-in for AI2-THOR's Unity build: its wire protocols, in front of the embedded simulator.

| Variable | Meaning |
|---|---|
| `STAND_IN_ALFRED` | ALFRED's folder, for the layouts of restored scenes |
| `STAND_IN_LOG` | a file that gets a JSON line for each call |
| `STAND_IN_FAULT` | `crash` or `hang`, at once; with `@N`, at the Nth MoveAhead; with `@N@FILE`, only once |
"""
