std_msgs/Header header
Detection[] detections
# 16UC1. The mask of detections[n] is where this image equals n + 1.
sensor_msgs/Image masks
# What the thing in the hand looks like, if it shows. It has no mask.
Detection[<=1] held
