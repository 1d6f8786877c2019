"""Our own search over bit strings: the preset `adaptive` of `multi_pbil`."""
