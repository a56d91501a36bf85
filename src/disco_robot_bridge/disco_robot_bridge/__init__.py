"""What real RGB-D cameras send, live or recorded. Messages may be rclpy's or rosbags'."""
