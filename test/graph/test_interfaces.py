"""A running graph, as another ROS program sees it."""

import signal
from contextlib import closing

import pytest
from disco_interfaces.action import Act, ExecuteTask
from disco_interfaces.srv import GetSemanticMap, QueryMap
from rclpy.action import ActionClient, ActionServer

from disco.client import Client
from disco.graph import Options, nodes
from disco.supervisor import Supervisor
from disco_core.errors import BadInput, GraphError
from disco_core.records import ROBOT, BodyCapabilities
from disco_core.ros import sensing, topics
from disco_core.tasks import Code, TaskParameters, TaskRequest, Verb
from disco_perception.models import Oracle
from support.commands import answer
from support.faults import Graph
from support.services import result_of


@pytest.fixture(scope="module")
def client():
    options = Options(home="living_room", perception="oracle")
    with Supervisor(nodes(options), "/robot_two") as graph, Client("/robot_two", graph.check) as client:
        yield client


def test_a_task_refuses_a_second_is_canceled_and_another_follows(client):
    rival, rivals = ActionClient(client.node, ExecuteTask, "execute_task"), []

    def interfere(progress):
        if progress.steps >= 2 and not rivals and rival.server_is_ready():
            rivals.append(rival.send_goal_async(ExecuteTask.Goal(sentence="put a book on the sofa")))
        elif rivals and rivals[0].done():
            client.cancel()

    canceled = client.do(TaskRequest("put a plunger on the sofa"), interfere)
    assert not rivals[0].result().accepted
    assert canceled.code == Code.CANCELED and canceled.steps == len(client.verdict(canceled.tasks).actions)

    progress = []
    done = client.do(TaskRequest("put the remote control on the sofa"), progress.append)
    assert done.claimed and client.verdict(done.tasks).success
    assert {report.current for report in progress} == {0, 1} and progress[-1].steps > progress[0].steps


def test_send_gives_a_running_graph_a_command_and_it_refers_back(client):
    client.do(TaskRequest("turn on the lamp"))
    report = answer("send", "turn it off", "--namespace", "/robot_two")
    assert report["success"] and report["actions"] == ["ToggleObjectOff"]


def test_a_late_viewer_gets_the_map_and_can_query_it(client):
    client.do(TaskRequest("put a pillow on the ottoman"))
    grids = []
    topics.MAP.subscribe(client.node, grids.append)
    client.wait(lambda: grids, "map", 60)
    assert {-1, 0, 100} == set(grids[-1].data)
    best = client.call(QueryMap, "query_map", query="ottoman").places[0]
    assert (best.x, best.y) == pytest.approx((4.9 - 1.25, 1.0 - 2.0), abs=0.55)
    assert "matches 'giraffe'" in client.call(QueryMap, "query_map", query="giraffe").error_msg
    assert sensing.window_of(client.call(GetSemanticMap, "get_semantic_map").map).seen.sum() > 100


@pytest.mark.parametrize(
    "goal", [Act.Goal(amount=3.0), Act.Goal(kind=9), Act.Goal(kind=Act.Goal.INTERACT, verb="put")]
)
def test_the_bridge_refuses_a_bad_action_and_lives(client, goal):
    act = ActionClient(client.node, Act, "act")
    client.wait(act.server_is_ready, "act", 60)
    result = result_of(client, result_of(client, act.send_goal_async(goal)).get_result_async()).result
    act.destroy()
    assert result.error_code == Act.Result.UNSUPPORTED and result.error_msg


def test_a_server_that_raises_is_no_success():
    with Client("/broken") as client:
        server = ActionServer(client.node, ExecuteTask, "execute_task", lambda _: 1 / 0)
        with pytest.raises(GraphError, match="execute_task failed"):
            client.do(TaskRequest("find a mug"))
        server.destroy()


def test_a_graph_is_not_ready_without_control():
    with Client("/headless") as client:
        server = ActionServer(client.node, ExecuteTask, "execute_task", lambda _: None)
        with pytest.raises(GraphError, match="the control node"):
            client.wait_until_ready(1)
        server.destroy()


def test_a_simulated_agent_will_not_drive_a_robots_bridge():
    control = [it for it in nodes(Options(perception="oracle")) if it.name == "control"]
    with Supervisor(control, "/shared") as graph, Client("/shared", graph.check) as client:
        body = BodyCapabilities(ROBOT, 0.25, 1.57, (0.0,), legs=True, reach=1.0, radius=0.2)
        topics.BODY_CAPABILITIES.publisher(client.node).publish(sensing.body_capabilities_msg(body))
        seeing = sensing.perception_capabilities_msg(Oracle.capabilities)
        topics.PERCEPTION_CAPABILITIES.publisher(client.node).publish(seeing)
        with pytest.raises(BadInput, match="is for robot"):
            client.pause(60)


def test_it_claims_nothing_from_the_view_of_a_bridge_that_was_replaced():
    with closing(Graph()) as graph:
        assert graph.do(task := TaskParameters(Verb.GO_TO, "Ottoman")).claimed
        graph.restart("bridge", signal.SIGTERM)
        assert graph.do(task).steps  # it starts afar in the new world
