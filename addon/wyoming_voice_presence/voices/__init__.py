"""Telling voices apart, and naming them."""
