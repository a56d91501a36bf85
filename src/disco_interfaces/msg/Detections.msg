std_msgs/Header header
Detection[] detections
# 16UC1. The mask of detections[n] is where this image equals n + 1.
sensor_msgs/Image masks
