"""A vote counter for forum Werewolf and Mafia."""
