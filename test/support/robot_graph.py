"""The robot's graph and the test robot: seven real processes, over real DDS, in real time."""

from disco_interfaces.action import Act
from rclpy.action import ActionClient
from std_srvs.srv import Empty

from disco.trials.rig import started
from disco_core.ros import acting
from disco_robot_bridge.config import load_config
from support.services import result_of

SEED = 106
TIMEOUT = 1.5  # seconds; other tests share the processor


def living_room(**changes):
    config = load_config("test_robot").model_copy(update={"timeout": TIMEOUT, "manipulate": "", **changes})
    return started(config, "living_room", SEED)


def act(rig, command):
    client = rig.client
    client.call(Empty, "begin_task")
    action = ActionClient(client.node, Act, "act")
    client.wait(action.server_is_ready, "act", 30)
    goal = result_of(client, action.send_goal_async(acting.command_msg(command, 0)))
    return acting.act_result_of(result_of(client, goal.get_result_async()).result)
