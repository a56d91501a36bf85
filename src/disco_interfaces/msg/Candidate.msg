string label
float64 weight   # the odds that this reading is meant; classes of equal weight are one reading
