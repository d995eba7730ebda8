"""The Wyoming server: its listener, connections, tokens and requests."""
