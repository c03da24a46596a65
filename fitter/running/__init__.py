"""The whole job: read, compile, fit, write."""
