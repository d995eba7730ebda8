"""A short story, played in a simulated house with the real add-on and a real Home Assistant."""
