"""One result, rendered in each format."""
