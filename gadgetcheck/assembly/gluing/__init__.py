"""Gadgets made of other gadgets, joined at their ports."""
