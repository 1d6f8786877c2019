"""What each section shows, as tables and plots. The page and `mpbil reproduce` share them."""
