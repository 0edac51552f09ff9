"""Reads the orders in a player's private message. `requests.py` is the entry point."""
