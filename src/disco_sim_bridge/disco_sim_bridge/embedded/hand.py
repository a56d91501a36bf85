"""Where the held thing is, and what it would hit."""

import numpy as np

from disco_core.geometry import Array, Pose
from disco_sim_bridge.alfred.rules import camera_at
from disco_sim_bridge.embedded.collide import collisions
from disco_sim_bridge.embedded.scene import Scene
from disco_sim_bridge.embedded.solids import about_z, prism_around
from disco_sim_bridge.embedded.thing import Thing

HAND = np.array([0.0, 0.16, 0.38, 1.0])  # in the optical frame, so it follows the camera as in THOR
_SOLID_SHARE = 0.6  # of the held thing's box that counts in a collision


def grip(thing: Thing, pose: Pose, pitch: float) -> tuple[Array, Array]:
    """The centre and rotation of a thing in the hand: upright, crosswise, and low enough to see over."""
    rotation = about_z(pose.yaw + (np.pi / 2 if thing.size[0] > thing.size[1] else np.pi))
    camera = camera_at(pose, pitch)
    rises = np.abs(camera[:3, 1] @ rotation) @ thing.size / 2
    return (camera @ HAND)[:3] + camera[:3, 1] * max(0.0, rises - 0.07), rotation


def held_collides(scene: Scene, pose: Pose, pitch: float) -> bool:
    if scene.held is None:
        return False
    centre, rotation = grip(scene.held, pose, pitch)
    probe = prism_around(centre, rotation * scene.held.size / 2 * _SOLID_SHARE, False)
    return bool(collisions(probe[None], scene.obstacles)[0] >= 0)
