"""The drawing and the recording as ROS messages."""
