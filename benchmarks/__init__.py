"""Our engines beside their peers."""
