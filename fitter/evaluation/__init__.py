"""Measuring a space."""
