"""One small file for each forum engine, listed in `known.py`."""
