"""Learners that take in one sentence at a time, and need neither torch nor a training step."""
