"""Ne-Gok-Sa, a game in which Warriors hunt Mindshackled Puppets."""
