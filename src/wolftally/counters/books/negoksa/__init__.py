"""The night of Ne-Gok-Sa."""
