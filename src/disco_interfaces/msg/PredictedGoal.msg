# Where a direction is taken to point, before the first step towards it. Latched.
std_msgs/Header header         # the stamp is that of the panorama's last frame
string sentence
sensor_msgs/Image panorama     # rgb8; straight ahead is in the middle
sensor_msgs/Image odds         # 32FC1, over the panorama, in coarser cells
float64 out_of_sight           # the rest of the odds
geometry_msgs/Point[] places   # the likeliest cells of the map; z is their odds against the best's
geometry_msgs/Point[<=1] goal  # the mode; none if it is out of sight
