"""The grammars that ship with grammarlang."""
