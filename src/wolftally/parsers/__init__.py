"""Pages to posts, and posts to what they say."""
