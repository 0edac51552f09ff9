"""Reads what a post in a sign-up thread says of its author's place in the game."""
