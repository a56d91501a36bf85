"""Sentences to task parameters to subgoals."""
