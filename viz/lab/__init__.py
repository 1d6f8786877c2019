"""The lab as homework: its questions on a pair's seed, the file handed in, and its marks."""
