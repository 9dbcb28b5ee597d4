"""Fitting weights, and inducing constraints."""
