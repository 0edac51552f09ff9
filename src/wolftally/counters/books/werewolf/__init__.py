"""The rules and roles that the two Werewolf books share."""
