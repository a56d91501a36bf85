"""Visual goal prediction (Misra et al. 2018): where a direction points, before how to get there."""

from pathlib import Path

PART = "goal-predictor"
SHIPPED_PREDICTOR = Path(__file__).parent.parent / "weights" / f"{PART}.safetensors"
