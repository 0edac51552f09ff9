"""The jobs behind single commands, such as `deal`, `status` and `update`."""
