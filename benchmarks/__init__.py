"""Measurements for the docs. Each is run as `python -m benchmarks.NAME`."""
