"""The panels for searching and rewriting."""
