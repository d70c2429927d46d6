"""The two papers' experiments: their runs, their tables, and the verdict on each claim."""
