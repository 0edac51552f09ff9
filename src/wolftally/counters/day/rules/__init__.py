"""The day rules that any rule set can use. Those of a single game are in its folder under `books`."""
