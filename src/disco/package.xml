<?xml version="1.0"?>
<package format="3">
  <name>disco</name>
  <version>0.1.0</version>
  <description>Launch files, the disco command and a Python client.</description>
  <maintainer email="maintainers@example.org">The DISCO for ROS 2 maintainers</maintainer>
  <license>MIT</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>ament_cmake_python</buildtool_depend>
  <exec_depend>disco_control</exec_depend>
  <exec_depend>disco_core</exec_depend>
  <exec_depend>disco_interfaces</exec_depend>
  <exec_depend>disco_lab</exec_depend>
  <exec_depend>disco_mapping</exec_depend>
  <exec_depend>disco_perception</exec_depend>
  <exec_depend>disco_robot_bridge</exec_depend>
  <exec_depend>disco_sim_bridge</exec_depend>
  <exec_depend>disco_task</exec_depend>
  <exec_depend>disco_viz</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-rich</exec_depend>
  <exec_depend>python3-typer</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rmw_fastrtps_cpp</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rviz2</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <!-- rosdep has no key for threadpoolctl; see colcon-requirements.txt. -->

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
