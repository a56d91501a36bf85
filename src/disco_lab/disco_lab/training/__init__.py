"""Data, losses and training loops."""
