"""The rules of the day, from votes to the lynch."""
