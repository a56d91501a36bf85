# What perception can tell. Latched.
string source         # "oracle" means ground truth from the simulator
string[] labels       # a point's label n means labels[n - 1], and 0 means none
string[] affordances  # bit n of an affordance field means affordances[n]
float64[] pitches     # radians: the only camera pitches at which it knows depth; empty means all
