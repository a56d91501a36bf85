<?xml version="1.0"?>
<package format="3">
  <name>disco_perception</name>
  <version>0.1.0</version>
  <description>Images to instances, depth, affordances and semantic points.</description>
  <maintainer email="maintainers@example.org">The DISCO for ROS 2 maintainers</maintainer>
  <license>MIT</license>

  <exec_depend>disco_core</exec_depend>
  <exec_depend>python3-numba</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-pytorch-pip</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-timm-pip</exec_depend>
  <exec_depend>python3-transformers-pip</exec_depend>
  <exec_depend>rclpy</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
