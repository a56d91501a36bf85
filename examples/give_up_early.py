"""Cancels a search that takes too long, and drives back to the start."""

from disco import Robot

MOST_STEPS = 15

with Robot.simulated(home="bathroom") as robot:
    result = robot.do(
        "find an apple", lambda progress: robot.cancel() if progress.steps >= MOST_STEPS else None
    )
    print(f"after {result.steps} steps: {result.message}")
    print("back at the start" if robot.go_to(0, 0).claimed else "lost")
