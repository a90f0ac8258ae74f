"""What the `mst` and `transition` parsers share, and the biaffine network of `mst`."""
