"""Finding things in a corpus."""
