"""`poll`, as run from cron: finds what is new in a game, and tells the GM and the forum."""
