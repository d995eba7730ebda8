"""The messages of the add-on's port, their framing and limits, and a client."""
