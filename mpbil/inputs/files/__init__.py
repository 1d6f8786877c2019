"""Targets and points from files: skip what cannot be data, refuse what has two readings."""
