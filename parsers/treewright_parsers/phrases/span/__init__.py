"""The `span` parser: a network scores every run of words, and CKY takes the best tree of them."""
