"""What the user can do. Each module declares its `ACTIONS`; `catalogue` lists them in menu order."""
