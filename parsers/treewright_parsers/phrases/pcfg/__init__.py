"""The `pcfg` parser: a grammar, read off trees or written by hand, and a chart parser for it."""
