"""Engines, claims and certificates."""
