"""A graph-based AMR parser in the manner of JAMR (Flanigan et al. 2014).

Training aligns each concept to a word. Parsing identifies the concepts of each word, scores every relation
between them, and finds the best connected graph.
"""
