# What control means to do after the frame of this stamp. It is published only while someone listens.
std_msgs/Header header
string[] wanted              # the classes that the subgoal most likely means
string phase
string action                # the next one, in words
float64[<=6] target          # the box around the thing that it has chosen: least x, y and z, then greatest
float64 certainty            # that the thing is what is wanted
geometry_msgs/Point[] guesses   # during a search, the likeliest cells; z is their odds against the best's
geometry_msgs/Point[] path
float64[<=3] stance          # x, y and yaw at the end of the path
