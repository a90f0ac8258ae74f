"""The `perceptron` parser."""
