"""Arguments, progress and exit codes. There is a file for each command."""
