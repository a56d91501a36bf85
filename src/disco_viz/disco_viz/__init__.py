"""Draws what the robot knows and intends, from the topics."""

from pathlib import Path

LAYOUT = Path(__file__).with_name("disco.rviz")
