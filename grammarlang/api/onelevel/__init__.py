"""Checking and running a phonotactic grammar."""
