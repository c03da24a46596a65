"""Reading the lists that people keep, and writing results safely."""
