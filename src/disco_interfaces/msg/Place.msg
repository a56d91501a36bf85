string label
float64 x
float64 y
float64 probability
