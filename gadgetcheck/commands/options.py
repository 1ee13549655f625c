"""Flags that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from gadgetcheck.running.settings import Settings
from puzzles.families.rush_hour import METRICS
from puzzles.importers.reading import Options
from puzzles.model.grid import SIDES
from verify.engines.deciding import ENGINES


def add_reading(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading boards")
    group.add_argument(
        "--metric", choices=(*METRICS, "moves", "pushes"), help="what counts as one move"
    )
    group.add_argument("--special", metavar="CAR", help="the car that must get out")
    group.add_argument("--exit", choices=SIDES, help="the edge that it must touch")
    group.add_argument("--size", metavar="N|RxC", help="the board's size, if the file lacks it")
    group.add_argument("--form", help="the reading that a refusal names; join several with commas")


def keywords(arguments: Namespace, *names: str) -> dict[str, Any]:
    """The flags of these names, for the public function whose keywords they are."""
    return {name: getattr(arguments, name) for name in names}


def reading(arguments: Namespace) -> Options:
    return Options(**keywords(arguments, *Options._fields))


def add_limits(parser: ArgumentParser, each: str) -> None:
    parser.add_argument("--timeout", type=float, metavar="S", help=f"seconds for each {each}")
    parser.add_argument("--memory", type=int, metavar="MIB", help="memory budget of a search")


def add_engine(parser: ArgumentParser, each: str, replay: bool = True) -> None:
    parser.add_argument("--engine", choices=ENGINES, default="auto")
    parser.add_argument("--max-moves", type=int, metavar="K", help="consider no longer play")
    add_limits(parser, each)
    parser.add_argument("--confirm", action="store_true", help="ask a second engine about proofs")
    parser.add_argument("--certificate", metavar="DIR", help="write evidence for `recheck`")
    if replay:
        what = "write a page that replays the play"
        parser.add_argument("--replay", type=_page_name, metavar="FILE.html", help=what)


def _page_name(name: str) -> str:
    if not name.lower().endswith((".html", ".htm")):
        raise ArgumentTypeError("end this name with .html")
    return name


def settings(arguments: Namespace) -> Settings:
    limits = arguments.max_moves, arguments.timeout, arguments.memory
    checks = arguments.certificate is not None, arguments.confirm
    return Settings(arguments.engine, *limits, *checks).checked()


def add_batch(parser: ArgumentParser) -> None:
    parser.add_argument("--jobs", type=int, metavar="N", help="cores to use (default: as pays)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="use a Dask cluster")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
