"""Trials of the whole graph, in real time."""
