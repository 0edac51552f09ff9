"""Reading a thread from a forum, saved pages or JSON Lines, and sending replies and Discord messages."""
