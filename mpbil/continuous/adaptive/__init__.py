"""Our own searches in a box: the preset `adaptive` of `find_minima`."""
