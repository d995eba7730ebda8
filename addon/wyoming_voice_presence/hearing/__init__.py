"""Rooms and their streams of audio, from samples to verdicts."""
