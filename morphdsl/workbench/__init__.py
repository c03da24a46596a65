"""Tools that show a linguist what rules do."""
