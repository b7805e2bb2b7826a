"""Times each feature at its usual size and at ten times that, on one thread. The rows under MPI
need COSMOS_MPIRUN, a command such as "mpirun -n 2"."""
import argparse
import os
import shlex
import sys
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path

from benchmarks.matrix.feature import Feature, Way, command_of
from benchmarks.matrix.features import GROUPS
from benchmarks.process import Failure, execute_with_peak
from benchmarks.report import figure, table
from benchmarks.tools import OUR_PROGRAM

MOST_GROWTH = 15


def measure(feature: Feature, size: int, options: argparse.Namespace) -> tuple[float, float]:
    """The least CPU seconds of the repeats, and the peak megabytes."""
    call, program = feature.call(size), options.program.resolve()
    command = command_of(feature.way, program, call)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if options.keep:
            folder = options.keep.resolve() / f"{'-'.join(feature.name.strip('-.').split())}-{size}"
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "command").write_text(shlex.join(command) + "\n")
        call.prepare(program, folder)
        runs = [execute_with_peak(command, folder, options.timeout, call.typed)
                for _ in range(options.repeats)]
    return min((completed.cpu_seconds, megabytes) for completed, megabytes in runs)


def row(feature: Feature, options: argparse.Namespace) -> tuple[list[str], bool]:
    """The cells, and whether the growth is within bounds."""
    size = max(4, round(feature.size * options.scale))
    cells = [feature.name, f"{size:,} {feature.unit}"]
    try:
        (usual, _), (tenfold, megabytes) = (measure(feature, n, options) for n in (size, 10 * size))
    except Failure as failure:
        return [*cells, "", "", str(failure), ""], False
    cells += [figure(usual), figure(tenfold), f"{tenfold / usual:.1f}", f"{megabytes:.0f}"]
    return cells, tenfold <= MOST_GROWTH * usual


def main() -> int:
    parser = argparse.ArgumentParser("scripts/benchmark-matrix", description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", default=["*"], metavar="PATTERN",
        help=f"of the features' names, with * for any text, or a group: {', '.join(GROUPS)}")
    add("--scale", type=float, default=1, help="multiplies every size (1)")
    add("--repeats", type=int, default=1, help="runs of each, of which the fastest counts (1)")
    add("--timeout", type=float, default=120, help="seconds for one run (120)")
    add("--keep", type=Path, metavar="FOLDER", help="keep each run's files and command here")
    add("--program", type=Path, default=OUR_PROGRAM, help="our binary (build/cosmos)")
    options = parser.parse_args()
    features = [feature for group, members in GROUPS.items() for feature in members
                if any(pattern == group or fnmatchcase(feature.name, pattern)
                       for pattern in options.patterns)
                and (feature.way is not Way.MPI or "COSMOS_MPIRUN" in os.environ)]
    if not features:
        parser.error("no feature matches")

    rows = []
    for feature in features:
        rows.append(row(feature, options))
        print(*rows[-1][0], sep="\t", file=sys.stderr)
    print(table(["Feature", "Usual size", "CPU s", "At ten times", "Growth", "Peak MB"],
                (cells for cells, _ in rows)))
    steep = [cells[0] for cells, is_within in rows if not is_within]
    print(f"Failed, or grew more than {MOST_GROWTH} times: {', '.join(steep) or 'none'}.")
    return int(bool(steep))


if __name__ == "__main__":
    sys.exit(main())
