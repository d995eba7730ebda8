"""The way into Assist: the wrappers, their pipelines and the running command."""
