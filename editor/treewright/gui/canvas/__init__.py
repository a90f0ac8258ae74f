"""The editing canvas: painting figures, and the gestures on them."""
