"""Set-up that tests share: scripted games, stand-in forums and files in released formats."""
