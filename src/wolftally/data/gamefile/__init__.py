"""Reading, checking and editing the game file."""
