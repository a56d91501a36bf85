<?xml version="1.0"?>
<package format="3">
  <name>disco_mapping</name>
  <version>0.1.0</version>
  <description>The differentiable scene representation and its queries.</description>
  <maintainer email="maintainers@example.org">The DISCO for ROS 2 maintainers</maintainer>
  <license>MIT</license>

  <exec_depend>disco_core</exec_depend>
  <exec_depend>disco_interfaces</exec_depend>
  <exec_depend>python3-numba</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-rapidfuzz-pip</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <!-- rosdep has no key for safetensors; see colcon-requirements.txt. -->

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
