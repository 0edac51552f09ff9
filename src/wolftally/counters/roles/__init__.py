"""Roles and teams: the deal, what a scan shows, and who has won."""
