"""The two phrase-structure parsers, `pcfg` and `span`, and what they share."""
