"""Ne-Gok-Sa."""
