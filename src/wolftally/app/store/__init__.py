"""Keeping a live game's stored copy of its thread up to date."""
