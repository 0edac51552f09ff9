"""Dates as forums show them, and the instants that they mean."""
