"""Readers of the keys that several families have, such as `board` and `edges`."""
