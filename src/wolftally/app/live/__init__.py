"""A game in progress: its stored copy of the thread, the news, and replies."""
