"""Learning which strings are words: their likelihood, and the search for constraints."""
