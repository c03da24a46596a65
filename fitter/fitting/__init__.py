"""Moving vectors to meet constraints."""
