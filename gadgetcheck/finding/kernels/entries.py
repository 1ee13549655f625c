"""The kernels that Python calls. Each is compiled at its first use, and cached if it can be."""

from functools import partial
from pathlib import Path
from typing import Any, cast
from zlib import crc32

from numba import njit

from gadgetcheck.finding.kernels import colouring, logic, networks, plane, rectangles
from gadgetcheck.finding.kernels.tree import Function, depth_first
from gadgetcheck.finding.workspace import Workspace

_FOLDER = Path(__file__).parent
_SOURCES = (*sorted(_FOLDER.glob("*.py")), _FOLDER.parent / "workspace.py")
_VERSION = crc32(b"".join(path.read_bytes() for path in _SOURCES))


def entry(function: Function) -> Function:
    """Numba names its cache after the function, and would miss a change to any other file."""
    cast(Any, function).__qualname__ += f"_{_VERSION:08x}"
    compiler = partial(njit, error_model="numpy", no_cfunc_wrapper=True)
    try:
        return cast(Function, compiler(cache=True)(function))
    except RuntimeError:  # Numba has found no folder that it may write.
        return cast(Function, compiler()(function))


@entry
def search_logic(w: Workspace) -> int:
    return depth_first(w, logic.expand, logic.take, logic.undo)


@entry
def search_networks(w: Workspace) -> int:
    return depth_first(w, networks.expand, networks.take, networks.undo)


@entry
def search_rectangles(w: Workspace) -> int:
    return depth_first(w, rectangles.expand, rectangles.take, rectangles.undo)


@entry
def place_piece(w: Workspace, piece: int) -> int:
    return plane.place_piece(w, piece)


@entry
def fewest_clashes(w: Workspace, most: int) -> int:
    return colouring.fewest_clashes(w, most)
