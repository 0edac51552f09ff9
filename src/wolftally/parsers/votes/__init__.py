"""The votes, unvotes and declared absences in players' posts."""
