"""What the tests share. The readers here use none of the add-on's code."""
