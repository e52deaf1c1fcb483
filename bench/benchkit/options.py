"""The command-line options that the scripts share."""

import shutil
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from pathlib import Path

from .generate.catalog import SCENARIOS
from .generate.extras import EXTRAS
from .workload import Workload

_ALL = SCENARIOS | EXTRAS


def executable(name: str) -> Path:
    found = shutil.which(name)
    if found is None:
        raise ArgumentTypeError(f"{name} is not an executable")
    return Path(found).resolve()


def workload_parser(description: str | None) -> ArgumentParser:
    listing = "\n".join(f"  {name:14} {build.__doc__}" for name, build in _ALL.items())
    parser = ArgumentParser(
        description=description,
        epilog=f"workloads:\n{listing}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--dir", type=Path, required=True, help="everything is written under it")
    parser.add_argument("--seed", type=int, default=1, help="default: 1")
    parser.add_argument("--scale", type=float, default=1.0, help="size multiplier; default: 1")
    parser.add_argument(
        "names",
        nargs="*",
        type=_known,
        metavar="workload",
        help="or `extras`; default: those with peers",
    )
    return parser


def chosen_workloads(args: Namespace) -> list[Workload]:
    names = EXTRAS if args.names == ["extras"] else args.names or SCENARIOS
    return [Workload.under(args.dir, name) for name in names]


def _known(name: str) -> str:
    if name not in (*_ALL, "extras"):
        raise ArgumentTypeError(f"{name!r} is not one of {', '.join(_ALL)}")
    return name
