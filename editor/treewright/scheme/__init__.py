"""Tag sets and labels: UD for each language, SUD, and a project's own lists."""
