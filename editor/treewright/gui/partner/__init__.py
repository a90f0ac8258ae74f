"""The parser as a partner in correcting: re-parsing, odds, and learning as the user goes."""
