"""Public label formats, the catalogue of sets, conversion and scoring."""
