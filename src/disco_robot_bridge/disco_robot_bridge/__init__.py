"""A real base and RGB-D camera as the agent's body, live or recorded. Messages are rclpy's or rosbags'."""
