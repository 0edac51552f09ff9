"""The GM's own layouts: templates for the public count, the updates and the role messages."""
