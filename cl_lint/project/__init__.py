"""What the checks of a program may know beyond its own text. Nothing here changes once it is made."""
