"""Points: the things that a review says, each with a kind and a quote that stands alone."""
