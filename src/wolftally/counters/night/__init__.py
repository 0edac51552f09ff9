"""The rules of the night. Pure: no I/O and no clock."""
