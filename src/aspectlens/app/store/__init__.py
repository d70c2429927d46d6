"""What is kept on disk: studies, each in one SQLite file, and the folder that holds them."""
