string label
float32 score
string[] affordances
