"""Works out who plays from a thread whose game has not begun. `places.py` is the entry point."""
