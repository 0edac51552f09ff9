"""Which orders a player may give, by day or by night."""
