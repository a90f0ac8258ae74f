"""The geometry of arcs and trees: one layout for the screen and for every figure."""
