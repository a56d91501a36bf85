# ALFRED's task parameters, in its spellings. An empty task_type means that none are given.
string task_type
string object_target
string parent_target
string mrecep_target
bool object_sliced
