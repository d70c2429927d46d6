"""Runs the models of the two papers and their baselines, which read words as fixed vectors."""
