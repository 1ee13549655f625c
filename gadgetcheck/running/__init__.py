"""Limits, and work spread over cores or a cluster."""
