"""From the text of a .morph file to checked rules."""
