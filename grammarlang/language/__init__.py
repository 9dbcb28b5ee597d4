"""From the text of a .phon file to a checked grammar, and back."""
