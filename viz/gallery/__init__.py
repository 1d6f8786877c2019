"""Real problems, each with a drawing of its answers."""
