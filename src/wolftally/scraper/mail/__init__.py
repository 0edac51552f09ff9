"""Reading and sending an account's private messages, with a small adapter for each forum engine."""
