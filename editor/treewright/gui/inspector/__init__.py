"""The panel on the right. Each module writes one of its sections."""
