# The task, for viewers. Latched.
std_msgs/Header header   # the stamp is that of the latest frame
string sentence
string[] subgoals
uint32 current           # index into subgoals; their number once all are done
bool has_ended
string error_msg         # why it ended early
