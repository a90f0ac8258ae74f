"""From scores of arcs to trees and probabilities, with no knowledge of where the scores came from.

Scores are a matrix with a row for each word and a column for each head: `scores[d - 1, h]` is the arc from
position `h` to position `d`, and column 0 is the root. A tree has exactly one word under the root.
"""
