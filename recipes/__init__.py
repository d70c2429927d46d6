"""How the bundled model is rebuilt: see docs/recipe.md."""
