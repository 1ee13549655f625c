"""How the work is run: its limits, and its spread over cores or a cluster."""
