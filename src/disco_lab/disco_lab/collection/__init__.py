"""Training data, gathered through the simulator interface."""
