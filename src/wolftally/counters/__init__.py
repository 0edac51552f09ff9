"""The rules of the day. Pure: no I/O and no clock."""
