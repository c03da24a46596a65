"""What a run found: snapshots before and after, trouble, and the result that holds them."""
