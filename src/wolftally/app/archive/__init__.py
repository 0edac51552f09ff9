"""Putting finished games into an archive, and reading them back as they were recorded."""
