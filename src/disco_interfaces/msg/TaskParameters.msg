# ALFRED's task parameters, in its spellings. An empty task_type means that none are given.
string task_type   # one of ALFRED's seven, or a verb of execute_subgoal for a single command
string object_target
string parent_target
string mrecep_target
bool object_sliced
