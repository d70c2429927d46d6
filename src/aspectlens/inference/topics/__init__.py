"""Topics: how users define them, their vectors, and how opinions get them."""
