"""What the app does to a study: adding files, analysing, editing and fine-tuning. No HTTP."""
