"""Evidence for a verdict, which can be checked without searching."""
