"""The add-on as the integration sees it: its messages, the client and the lasting link."""
