"""A labeller of predicates and their arguments, from features of the dependency tree."""
