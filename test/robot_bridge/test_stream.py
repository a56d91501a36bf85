import cv2
import numpy as np
import pytest

from disco_core.geometry import Pose, Transform
from disco_robot_bridge.stream import RgbdStream
from disco_robot_bridge.transforms import Transforms
from support.bags import Rig, camera_info, image, link, pinhole
from support.scenes import shipped

K = pinhole(8, 6, 5)
MOUNT = Transform.of_camera(1, 0).matrix


def stream_of(k=K, mount=MOUNT, **options):
    stream = RgbdStream(Transforms(), "odom", **options)
    stream.transforms.add([link("base_link", "/camera", mount)], is_static=True)
    stream.color_info = camera_info(k)
    return stream


def move(stream, seconds, pose):
    stream.transforms.add(
        [link("odom", "base_link", Transform.of_pose(pose).matrix, seconds)], is_static=False
    )


def see(stream, seconds, color_lag=0):
    stream.add_color(image(np.zeros((6, 8, 3), "u1"), "rgb8", seconds + color_lag))
    stream.add_depth(image(np.ones((6, 8), "f4"), "32FC1", seconds))


def test_an_image_that_beats_its_transform_waits_and_is_placed_at_its_own_stamp():
    stream = stream_of()
    move(stream, 1.0, Pose(0, 0, 3.1))
    see(stream, 1.05)
    assert not list(stream.shots())
    move(stream, 1.1, Pose(0.1, 0, -3.1))
    (shot,) = stream.shots()
    assert shot.depth_camera == pytest.approx(Transform.of_pose(Pose(0.05, 0, np.pi)).matrix @ MOUNT)


def test_without_transforms_frames_are_dropped_and_both_frames_are_named():
    stream = stream_of()
    for tick in range(100):
        see(stream, 1 + tick / 30)
        assert not list(stream.shots())
    assert stream.dropped == {"TF does not join 'camera' to 'odom'": 70}


@pytest.mark.parametrize(("slack", "count"), [(0.05, 0), (0.15, 1)])
def test_colour_and_depth_pair_within_the_slack(slack, count):
    stream = stream_of(slack=slack)
    for seconds in (1, 2):
        move(stream, seconds, Pose())
    see(stream, 1.2, color_lag=0.1)
    assert len(list(stream.shots(is_over=True))) == count == 1 - stream.dropped.total()


def test_a_recording_that_loops_starts_afresh():
    stream, places = stream_of(), []
    for seconds, x in ((1, 0), (9, 1), (1, 5), (9, 6)):
        move(stream, seconds, Pose(x))
        see(stream, seconds)
        places += [shot.depth_camera[0, 3] for shot in stream.shots()]
    assert places == [0, 1, 5, 6]


def test_heights_are_over_the_footprint():
    stream = stream_of()
    stream.transforms.add(
        [link("base_link", "base_footprint", Transform((0, 0, -0.2), (0, 0, 0, 1)).matrix)], True
    )
    move(stream, 1, Pose())
    see(stream, 1)
    assert next(stream.shots()).depth_camera[2, 3] == pytest.approx(1.2)


def test_depth_from_another_camera_is_registered_to_the_colour_image():
    rig, own, pose = Rig(shipped("kitchen").scene), pinhole(424, 240, 215), Pose(2, 2, 1.3)
    rig.color = pinhole(960, 540, 690)
    stream = stream_of(rig.color, rig.mount)
    stream.transforms.add([link("camera", "infrared", Transform((0.1, 0, 0), (0, 0, 0, 1)).matrix)], True)
    move(stream, 1, pose)
    stream.add_color(image(rig.view(pose).color, "rgb8"))
    depth = image(rig.view(pose, own, shift=0.1).depth, "32FC1", frame="infrared")
    stream.add_depth(depth)
    assert not list(stream.shots(is_over=True)) and "has no CameraInfo" in next(iter(stream.dropped))

    stream.depth_info = camera_info(own, "infrared")
    stream.add_depth(depth)
    (shot,) = stream.shots()
    frame = shot.frame(shot.depth_view(0))
    assert frame.color.shape == (360, 640, 3) and frame.camera == pytest.approx(shot.color_camera)
    assert (np.abs(frame.depth - rig.view(pose, frame.intrinsics).depth) < 0.03).mean() > 0.93


def test_distortion_is_taken_out():
    k, distortion, point = pinhole(320, 240, 200), (-0.3, 0.1, 0, 0, 0), np.array([[0.6, 0.4, 1.0]])
    stream = stream_of(k)
    stream.color_info = info = camera_info(k, distortion=distortion)
    bent = cv2.projectPoints(point, np.zeros(3), np.zeros(3), info.k.reshape(3, 3), info.d)[0].ravel()
    move(stream, 1, Pose())
    stream.add_color(
        image(cv2.circle(np.zeros((240, 320, 3), "u1"), bent.round().astype(int), 2, (255,) * 3, -1), "rgb8")
    )
    stream.add_depth(image(np.ones((240, 320), "f4"), "32FC1"))
    (shot,) = stream.shots()
    dot = np.argwhere(shot.frame(shot.depth_view(0)).color[..., 0]).mean(axis=0)
    assert dot == pytest.approx((k.cy + 80, k.cx + 120), abs=1.5)


def test_a_live_camera_gives_its_newest_whole_shot_and_drops_the_rest():
    stream = stream_of()
    for seconds in (1.0, 1.1, 1.2):
        move(stream, seconds - 0.05, Pose(seconds))
        see(stream, seconds)
    assert stream.newest().stamp == 1_100_000_000
    move(stream, 1.25, Pose())
    assert stream.newest().stamp == 1_200_000_000 and stream.newest() is None


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_camera_on_its_side_gives_upright_frames(turns):
    rig, pose = Rig(shipped("kitchen").scene), Pose(2, 2, 1.3)
    view, k = rig.view(pose), pinhole(240, 320, 260) if turns % 2 else rig.color
    stream = stream_of(k, rig.mount @ Pose(yaw=turns * np.pi / 2).matrix)
    move(stream, 1, pose)
    stream.add_color(image(np.rot90(view.color, turns), "rgb8"))
    stream.add_depth(image(np.rot90(view.depth, turns), "32FC1"))
    frame = (shot := stream.newest()).frame(shot.depth_view(0))
    assert np.array_equal(frame.color, view.color) and frame.camera == pytest.approx(view.camera, abs=1e-9)
    assert (np.abs(frame.depth - view.depth) < 0.03).mean() > 0.97
