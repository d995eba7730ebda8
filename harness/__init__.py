"""What the demo, tests, benchmarks and studies share."""
