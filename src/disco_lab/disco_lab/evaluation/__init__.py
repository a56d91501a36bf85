"""Scoring the agent and the simulator on ALFRED."""
