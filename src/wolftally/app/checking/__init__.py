"""Checks the tallies that people post against wolftally's own recount."""
