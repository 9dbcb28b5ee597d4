"""Support for editors: colours, errors as one types, and segments on hover."""
