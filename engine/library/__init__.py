"""`Library`, the one door for the window, the command line and scripts, and its parts."""
