"""Abstract Meaning Representation: graphs, their text, their edits, and Smatch."""
