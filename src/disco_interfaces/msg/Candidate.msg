string label
float64 weight   # control pursues the heaviest; equal weights are interchangeable
bool known       # the task already knows that this class has been seen
