"""The program. It tunes the interpreter, which `cli.main` may not do to a caller's."""

import gc
import sys
from typing import NoReturn

OBJECTS_BETWEEN_COLLECTIONS = 100_000


def run() -> NoReturn:
    # Imports, clauses and states make many objects and few cycles, so collecting finds little.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    from gadgetcheck.cli import main
    from verify import memory

    memory.counts_whole_process = True
    status = main()
    gc.freeze()  # Otherwise Python goes through them all once more on its way out.
    sys.exit(status)


if __name__ == "__main__":
    run()
