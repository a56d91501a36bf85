# Every query's probability over a rectangle of cells. Cell (i, j) is centred on (i, j) * resolution.
std_msgs/Header header   # the stamp is that of the last frame fused
float64 resolution       # metres
int32 first_i
int32 first_j
uint32 size_i
uint32 size_j
string[] queries         # classes, then affordances
float32[] probabilities  # [size_i][size_j][query]
uint8[] seen             # [size_i][size_j]; 1 once a cell has been visible
uint32 generation        # goes up when a map is loaded or reset; all that came before is then void
