# The body as it was when the frame with this stamp was taken.
std_msgs/Header header

uint8 NO_ACTION=0
uint8 SUCCEEDED=1
uint8 FAILED=2
uint8 outcome   # of the action that led to this frame

string held     # the class in the hand; empty if none
float64 pitch   # radians, positive looks down
