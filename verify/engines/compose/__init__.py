"""The behaviour of a large puzzle from that of its pieces."""
