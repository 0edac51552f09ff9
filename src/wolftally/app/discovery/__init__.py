"""Works out from a thread with no game file who plays, who runs the game, and by which rules."""
