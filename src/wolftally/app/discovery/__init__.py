"""What a thread says about its own game: for a first count, a first game file, and one out of date."""
