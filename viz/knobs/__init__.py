"""Each module here has `KNOBS`, and turns their values into the arguments of the engine's calls."""
