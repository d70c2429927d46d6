"""A run, from files to saved results and a report. It prints nothing: see `Callbacks`."""
