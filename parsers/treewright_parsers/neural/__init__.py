"""What all neural parsers share: the word encoder with its tagger, batches, and the training loop."""
