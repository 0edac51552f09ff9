"""A game's jobs, shared by the command, the Python interface and the web page."""
