"""Reads a private message into orders that the rules have judged. `reading.py` is the entry point."""
