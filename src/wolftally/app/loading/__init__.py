"""Loads the facts of a game from a game file, a thread or an archive."""
