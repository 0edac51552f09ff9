"""The night of Team Fortress 2 Mafia."""
