"""The results that the jobs return and the reports render."""
