"""Engine runs, recorded once for every page, language and visitor that asks for them."""
