"""One reader and writer per file format. `catalogue` chooses among them."""
