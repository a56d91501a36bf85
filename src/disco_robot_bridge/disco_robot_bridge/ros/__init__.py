"""The robot's own topics and actions."""
