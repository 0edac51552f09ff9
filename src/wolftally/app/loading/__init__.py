"""From a game file, a thread or an archive to the facts of a game."""
