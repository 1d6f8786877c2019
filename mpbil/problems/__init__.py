"""Problems whose answers are known."""
