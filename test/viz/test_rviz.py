"""The shipped layout against a running graph, as rviz would subscribe to it."""

import math

import pytest
import yaml
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image, PointCloud2
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from disco.client import Client
from disco.graph import Options, nodes, viz_node
from disco.supervisor import Supervisor
from disco_core.geometry import Pose, Transform
from disco_core.ros import sensing, topics
from disco_core.tasks import TaskRequest
from disco_viz import LAYOUT
from disco_viz.colors import color_of

MANAGER = yaml.safe_load(LAYOUT.read_text())["Visualization Manager"]
TYPES = {"Map": OccupancyGrid, "MarkerArray": MarkerArray, "PointCloud2": PointCloud2, "Image": Image}


def qos_of(topic):
    reliability, durability = (
        topic[f"{it} Policy"].upper().replace(" ", "_") for it in ("Reliability", "Durability")
    )
    return QoSProfile(
        depth=topic["Depth"],
        reliability=ReliabilityPolicy[reliability],
        durability=DurabilityPolicy[durability],
    )


def test_a_late_viewer_gets_every_display_and_can_choose_a_query_and_a_goal():
    specs = [*nodes(Options(home="living_room", perception="oracle")), viz_node()]
    with Supervisor(specs, "/seen") as graph, Client("/seen", graph.check) as client:
        node, shown, links = client.node, {}, []
        assert client.do(TaskRequest("go to the ottoman")).claimed
        assert not node.count_subscribers("/seen/intent")  # so control sends none

        for display in MANAGER["Displays"]:
            kind, topic = TYPES[display["Class"].removeprefix("rviz_default_plugins/")], display["Topic"]
            node.create_subscription(
                kind, topic["Value"], lambda it, name=topic["Value"]: shown.update({name: it}), qos_of(topic)
            )
        topics.Topic("tf_static", TFMessage).subscribe(node, lambda it: links.extend(it.transforms))

        def labels():
            return {it.text: it for it in shown["viz/things"].markers if it.text}

        client.wait(
            lambda: links and len(shown) == len(MANAGER["Displays"]) and "sofa" in labels(),
            "the displays",
            60,
        )
        fixed = MANAGER["Global Options"]["Fixed Frame"]
        assert links[0].header.frame_id == fixed
        for message in shown.values():
            assert isinstance(message, Image) or {
                it.header.frame_id for it in getattr(message, "markers", [message])
            } == {fixed}
            assert not isinstance(message, MarkerArray) or message.markers[0].action == Marker.DELETEALL
        assert (
            255 * labels()["sofa"].color.r == pytest.approx(color_of("Sofa")[0])
            and shown["viz/points"].width > 1000
        )

        def choose(query):
            return client.call(
                SetParameters,
                "viz/set_parameters",
                parameters=[Parameter("query", value=query).to_parameter_msg()],
            ).results[0]

        assert "did you mean 'Ottoman'" in choose("otoman").reason and choose("ottoman").successful
        client.wait(lambda: shown["viz/heat"].markers[1:], "the heat map", 60)
        assert all(math.dist((it.x, it.y), (3.65, -1.0)) < 0.8 for it in shown["viz/heat"].markers[1].points)

        tool, states, poses = MANAGER["Tools"][-1]["Topic"], [], []
        topics.TASK_STATE.subscribe(node, states.append)
        topics.ODOM.subscribe(node, lambda it: poses.append(it.pose.pose))
        goals = node.create_publisher(PoseStamped, tool["Value"], qos_of(tool))
        client.wait(goals.get_subscription_count, "the task node", 60)
        goal = sensing.pose_msg(Transform.of_pose(Pose(0.5, -0.5, math.pi / 2)))
        goals.publish(PoseStamped(header=sensing.header(0, fixed), pose=goal))
        client.wait(
            lambda: states and states[-1].has_ended and not states[-1].sentence and poses[-1] == goal,
            "the goal",
            60,
        )
