"""Engines that see only a transition system."""
