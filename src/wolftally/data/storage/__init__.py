"""The SQLite files: a live game's store, and the archive."""
