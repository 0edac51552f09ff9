"""Tallies, lists of players and notices, as GMs post them."""
