"""Comparing annotations: pairing, alignment, scores, reports and merging."""
