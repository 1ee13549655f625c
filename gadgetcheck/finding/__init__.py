"""Searches for the smallest gadget that meets a specification."""
