"""The rules of a tournament, as data."""
