"""The dialogs. None of them is needed to annotate."""
