"""Key points: quotes of one kind that say the same thing, found, kept in a file and counted."""
