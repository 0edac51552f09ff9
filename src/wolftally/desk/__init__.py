"""The GM's desk: web pages over `app`, served to this computer alone."""
