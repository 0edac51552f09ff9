"""Rule sets as TOML files: the shipped ones, laying one over another, and checking the result."""
