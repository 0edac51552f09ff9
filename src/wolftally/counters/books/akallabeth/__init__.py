"""Werewolf CCCXVIII: Akallabêth."""
