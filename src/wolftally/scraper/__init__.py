"""Bytes in: HTTP, paging, saved pages and replies."""
