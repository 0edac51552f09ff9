"""Posted tallies against a recount."""
