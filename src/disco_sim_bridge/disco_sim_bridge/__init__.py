"""The embedded simulator, ALFRED episodes and the bridge node."""
