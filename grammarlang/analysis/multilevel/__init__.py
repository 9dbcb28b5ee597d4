"""Mappings: winners, tableaux, rankings and typologies."""
