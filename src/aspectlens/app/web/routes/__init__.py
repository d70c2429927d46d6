"""The routes, a module for each part of the app. They are the pages' own, and may change."""
