"""Models, the game file, the store and the archive."""
