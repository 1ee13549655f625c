"""Whole papers: their statements, and the report on them."""
