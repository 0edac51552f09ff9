"""Running a game from the forum account: its inbox, its private messages and its updates."""
