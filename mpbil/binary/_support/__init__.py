"""What the algorithms stand on: the counted objective, and fast loops over bits."""
