"""A simulated robot that moves in real time and speaks only as a real one would."""
