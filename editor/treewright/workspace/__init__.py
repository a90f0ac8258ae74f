"""The open document: its history, journal, saving and settings."""
