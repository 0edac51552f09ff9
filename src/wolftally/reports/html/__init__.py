"""A game's report and an archive's site, as HTML."""
