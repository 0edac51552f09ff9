"""A thread from pages saved in a browser: in any order, overlapping, some of them more than once."""
