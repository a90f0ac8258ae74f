"""Figures as LaTeX: tikz-dependency for arcs and forest for phrases, spaced by the canvas's layout."""
