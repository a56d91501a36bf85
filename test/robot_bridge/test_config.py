import pytest

from disco_core.errors import BadInput
from disco_robot_bridge.config import SHIPPED, load_config

SHORT = "color: camera/rgb/image/compressed\ndepth: /camera/depth/image\nradius: 0.2\nheight: 1\n"


def written(tmp_path, text):
    (file := tmp_path / "my robot.yaml").write_bytes(text.encode())
    return load_config(str(file))


@pytest.mark.parametrize("name", [it.stem for it in SHIPPED.iterdir()])
def test_a_shipped_file_is_slow_and_reads_the_same_as_windows_saves_it(tmp_path, name):
    text = (SHIPPED / f"{name}.yaml").read_text().replace("\n", "\r\n").replace("radius:", "Radius:")
    assert written(tmp_path, "\ufeff" + text) == load_config(name) and load_config(name).max_speed <= 0.25


def test_four_lines_are_enough(tmp_path):
    assert written(tmp_path, SHORT).info_topics == ("/camera/rgb/camera_info", "/camera/depth/camera_info")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SHORT + "max_sped: 0.1", "did you mean 'max_speed'"),
        (SHORT + "max_speed: 5", "line 5: max_speed"),
        (SHORT + "floor: nan", "line 5: floor"),
        (SHORT + "radius: 0.3", "given twice"),
        (SHORT + "odom: my odom", "no ROS name"),
        (SHORT + "tilt_joint: neck", "both tilt_action and tilt_joint"),
        (SHORT.replace("radius: 0.2\n", ""), "radius: Field required"),
        ("", "expected keys with values"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    with pytest.raises(BadInput, match=cause):
        written(tmp_path, text)
