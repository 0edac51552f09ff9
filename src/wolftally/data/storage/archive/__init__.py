"""Many games in one SQLite file. docs/archive.md describes its tables."""
