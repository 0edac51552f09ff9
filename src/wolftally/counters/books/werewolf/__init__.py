"""The two Werewolf books, and the roles that they share."""
