"""The kernels as machine code: compiled by Numba once, kept on disk, and loaded by LLVM alone.

Importing Numba to load its own cache takes several times as long as solving most puzzles.
"""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from puzzles.errors import InputError
from verify import memory
from verify.answers import Stopped

NAMES = ("by_rules", "small_board", "best_first")
# The most that each adds to a process, with a little to spare.
BYTES_TO_LOAD, BYTES_TO_COMPILE = 56 << 20, 190 << 20
Kernel = Callable[..., int]
loaded: dict[str, Kernel] = {}
faults: list[Exception] = []
_engines: list[object] = []


@cache
def _path() -> str:
    from zlib import crc32

    version = 0
    for name in ("kernels.py", "best_first_kernel.py", "protocol.py", "machine_code.py"):
        with open(os.path.join(os.path.dirname(__file__), name), "rb") as source:
            version = crc32(source.read(), version)
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    processor = os.uname().machine if hasattr(os, "uname") else ""
    return os.path.join(home, "gadgetcheck", f"kernels-{sys.platform}-{processor}-{version:08x}")


def is_cached() -> bool:
    return bool(loaded) or _read_cache() is not None


def _read_cache() -> bytes | None:
    from zlib import crc32

    with suppress(OSError), open(_path(), "rb") as file:
        checksum, code = file.read(4), file.read()
        if code and checksum == crc32(code).to_bytes(4):
            return code
    return None


def _target() -> Any:
    """Code for the baseline processor, since a home folder may be shared between machines."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_default_triple().create_target_machine(opt=3, jit=True)


def compile_kernels() -> bytes:
    """Takes seconds and cannot be interrupted, so call it in a child process."""
    from zlib import crc32

    import llvmlite.binding as llvm
    from numba import cfunc, types

    from puzzles.text.saving import write_file
    from verify.engines.search.best_first_kernel import best_first
    from verify.engines.search.kernels import KERNELS

    wide, narrow = types.CPointer(types.int64), types.CPointer(types.int32)
    signature = types.int64(wide, wide, narrow, narrow, wide, wide)
    machine, whole = _target(), llvm.parse_assembly("")
    for name, kernel in zip(NAMES, (*KERNELS, best_first), strict=True):
        compiled = cfunc(signature, error_model="numpy")(kernel)
        module = llvm.parse_assembly(compiled.inspect_llvm())
        for function in module.functions:
            if function.name == compiled.native_name:
                function.name = name
            elif not function.is_declaration:
                function.linkage = "internal"
        whole.link_in(module)
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(whole, builder)
    needed = [
        f.name for f in whole.functions if f.is_declaration and not f.name.startswith("llvm.")
    ]
    if needed:
        raise RuntimeError(f"the compiled kernels need Numba's runtime: {', '.join(needed)}")
    code: bytes = machine.emit_object(whole)
    # Without a cache, the next run compiles again. With no home, the path still begins with "~".
    with suppress(OSError, InputError):
        if not _path().startswith("~"):
            os.makedirs(os.path.dirname(_path()), exist_ok=True)
            write_file(_path(), crc32(code).to_bytes(4) + code)
    return code


def try_loading(make: Callable[[], bytes] | None = None) -> None:
    """Search in Python gives the same answers, so a Numba or LLVM that fails only costs time."""
    try:
        load(make() if make else None)
    except (MemoryError, Stopped):
        raise
    except Exception as error:
        import warnings

        faults.append(error)
        cause = (str(error).strip() or repr(error)).splitlines()[-1]
        message = f"searching slowly, in Python, because the compiled search failed: {cause}"
        warnings.warn(message, RuntimeWarning, stacklevel=2)


def load(code: bytes | None = None) -> None:
    if loaded:
        return
    import ctypes

    import llvmlite.binding as llvm

    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code or _read_cache() or compile_kernels()))
    engine.finalize_object()
    _engines.append(engine)  # It owns the memory that the code runs from.
    prototype = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 6)
    loaded.update({name: prototype(engine.get_function_address(name)) for name in NAMES})
    if memory.ceiling():
        memory.page_out("llvmlite")  # Its work is done, and the search can use the room.
