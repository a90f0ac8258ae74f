"""The built-in parsers, offered through the same hooks as any other plugin."""
