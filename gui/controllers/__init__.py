"""What the user can do, apart from the widgets that offer it."""
