"""Targets and points from text, CSV and .xlsx: bytes, then rows of cells, a table, and values."""
