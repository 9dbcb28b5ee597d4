"""The declarations of a phonotactic grammar, which has one level."""
