"""The edits that the GM can make to a game file, and what each would change."""
