"""Comparing and merging copies of a thread that were read at different times."""
