"""Who plays, who runs the game and by which rules, as a thread with no game file shows it."""
