string label
float32 score
string[] affordances
# Other classes that it may well be, and their scores.
string[] rival_labels
float32[] rival_scores
