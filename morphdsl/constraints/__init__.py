"""ATTRACT and REPEL constraints: making them from matches, and storing them."""
