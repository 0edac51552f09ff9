"""A page of HTML to its posts, on any engine."""
