<?xml version="1.0"?>
<package format="3">
  <name>disco_lab</name>
  <version>0.1.0</version>
  <description>Evaluation, training and benchmarks.</description>
  <maintainer email="maintainers@example.org">The DISCO for ROS 2 maintainers</maintainer>
  <license>MIT</license>

  <exec_depend>disco_control</exec_depend>
  <exec_depend>disco_core</exec_depend>
  <exec_depend>disco_mapping</exec_depend>
  <exec_depend>disco_perception</exec_depend>
  <exec_depend>disco_robot_bridge</exec_depend>
  <exec_depend>disco_sim_bridge</exec_depend>
  <exec_depend>disco_task</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-pytorch-pip</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-timm-pip</exec_depend>
  <!-- rosdep has no key for safetensors, threadpoolctl; see colcon-requirements.txt. -->

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
