"""A poll from cron: what is new in a game, and telling the GM and the forum."""
