"""A folder for each rule book: its TOML, and any Python that only that game needs."""
