"""What is wrong with a file or a sentence, and the repairs on offer."""
