"""Team Fortress 2 Mafia."""
