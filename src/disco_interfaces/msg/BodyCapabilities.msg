# What the bridge accepts. Latched.
string body          # "embedded" or "ai2thor"
float64 move_step    # metres
float64 turn_step    # radians
float64[] pitches    # radians, ascending; a tilt goes to a neighbour in this list
bool legs            # whether it drives a whole leg by itself
float64 reach        # metres, horizontally; 0 without an arm
float64 radius       # metres
