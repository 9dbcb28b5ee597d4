"""Lexicons and phonotactic models: statistics, scores, rival models and stimuli."""
