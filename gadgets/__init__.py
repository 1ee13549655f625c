"""The library, which is data only: gadgets, machines and contracts."""

from pathlib import Path

LIBRARY = Path(__file__).parent
