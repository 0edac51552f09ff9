"""Reading the posts from a forum's HTML page, on any engine."""
