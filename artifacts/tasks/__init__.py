"""Tasks: their rounds, and which files belong to them."""
