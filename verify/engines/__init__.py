"""The engines that answer queries, and the race between them."""
