"""Carries out a task in a simulated home, and then asks the map where things are."""

from disco import Robot

with Robot.simulated(home="living_room", seed=3) as robot:
    robot.wait_until_ready()
    result = robot.do(
        "put the remote control on the sofa", lambda it: print(it.subgoals[it.current], it.phase)
    )
    print("done" if result.claimed else result.message)
    for place in robot.where("something to sit on"):
        print(f"{place.label} at ({place.x}, {place.y})")
