"""What the desk keeps while it runs: the open games, their workers, undo and preferences."""
