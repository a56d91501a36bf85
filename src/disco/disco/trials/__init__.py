"""The whole graph on the test robot, in real time."""
