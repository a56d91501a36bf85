"""The ROS side of the core: topics, conversions, and what every node needs."""
