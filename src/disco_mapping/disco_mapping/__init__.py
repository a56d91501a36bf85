"""The differentiable scene representation and its queries."""
