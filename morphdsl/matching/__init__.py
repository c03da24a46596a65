"""Applying rules to a vocabulary, on whole arrays of words at a time."""
