"""Pictures and pages, drawn from what a model found."""
