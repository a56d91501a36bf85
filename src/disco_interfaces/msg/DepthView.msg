# One depth image and where it was taken, for obstacles. The floor is at z = 0 in the header's frame.
std_msgs/Header header
sensor_msgs/Image depth   # 32FC1 metres; 0 where unknown
float64[4] pinhole        # fx, fy, cx, cy
float64[16] camera        # the optical frame, as a 4 x 4 matrix by rows
float64[3] base           # x, y, yaw
