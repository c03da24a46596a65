"""Drafting rules from vectors alone."""
