"""A post's HTML or BBCode as lines of styled text."""
