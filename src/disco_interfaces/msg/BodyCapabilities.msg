# What the bridge accepts. Latched, and sent again when an arm comes or goes.
string body          # "embedded", "ai2thor" or "robot"
float64 move_step    # metres
float64 turn_step    # radians
float64[] pitches    # radians, ascending
bool legs            # it drives whole legs, and turns or tilts by any amount; else one step at a time
float64 reach        # metres, horizontally: how near it goes to a thing
float64 radius       # metres
bool has_arm
bool senses_depth    # depth_view and camera/depth/image_raw are published
float64 height       # metres
float64 start_clearance  # metres of floor around its start that the user vouches for
string map_frame
bool is_localised    # the map frame stays the same from one run to the next
