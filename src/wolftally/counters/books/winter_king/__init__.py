"""Werewolf CCXXIII: The Court of the Winter King."""
