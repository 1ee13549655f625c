"""Files made of other files: one reader of parts, then gluing or systems."""
