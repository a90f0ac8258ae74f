"""A treebank's release: clean, validated train, dev and test files, named and sized as UD asks."""
