"""From a study's results to the figures and the lists of one view. `insights` does the sums."""
