"""What a GM says in the thread: deaths, substitutes, deadlines and who is playing."""
