"""Parsing algorithms: networks, decoders, oracles and training."""
