"""One module for each screen: what it shows, and the changes that its forms ask for."""
