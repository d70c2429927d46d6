"""Themes and statistics, as plain data."""
