"""Vectors for unseen words, from their spelling and their known forms."""
