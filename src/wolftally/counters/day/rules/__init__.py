"""A module a rule. `counters.outcome` runs them in the order of the day."""
