"""The `transition` parser: a classifier chooses, step by step, what to do with a stack and a buffer."""
