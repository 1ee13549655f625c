"""Our other packages have everyday names, which a user's own files can hide."""

import os
import sys
from importlib.machinery import PathFinder

PACKAGES = ("puzzles", "encoders", "verify", "gadgets")


def refuse_shadows() -> None:
    root = os.path.normpath(os.path.join(os.path.realpath(__file__), "../../.."))
    for name in PACKAGES:
        if name in sys.modules:
            found = getattr(sys.modules[name], "__file__", None)
        else:
            found = getattr(PathFinder.find_spec(name), "origin", None)
        if found and os.path.realpath(found) != os.path.join(root, name, "__init__.py"):
            raise ImportError(f'{found} hides gadgetcheck\'s own package "{name}"; rename it')
