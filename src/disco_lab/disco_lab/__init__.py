"""Evaluation, training and benchmarks."""
