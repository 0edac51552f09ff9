"""The GM's desk: web pages for running a game, served to this computer alone."""
