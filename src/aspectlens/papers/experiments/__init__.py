"""The two papers' experiments: their runs, their tables, and the verdict on each claim."""

import aspectlens.papers.training  # noqa: F401  (it asks for the extra)
