"""Bringing audio in from microphones and cameras."""
