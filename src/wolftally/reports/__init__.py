"""Renders results, such as a tally or a night, as text, BBCode, Markdown, JSON, CSV or HTML."""
