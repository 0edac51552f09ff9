"""The rules of day and night. Pure: no I/O and no clock."""
