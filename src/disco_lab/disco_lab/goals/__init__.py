"""Data, training and scores for visual goal prediction."""
