"""Follows what the GM says in the thread, and asks where it is unsure or the thread disagrees."""
