"""A tagger of entities: a linear-chain CRF on the shared word encoder."""
