"""Times the exact engine on nine instances of QVBS, from COSMOS_CORPUS, beside the best engine of
the PRISM whose command is in COSMOS_PEER_PRISM. Times are of the whole process."""
import argparse
import json
import os
import statistics
import sys
from dataclasses import asdict, dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from benchmarks.process import execute, execute_with_peak
from benchmarks.report import figure, table
from benchmarks.tools import OUR_PROGRAM, peers_from_environment, search

TIMEOUT = 1800


@dataclass(frozen=True)
class Instance:
    model: str
    constants: str
    query: str
    prism_engine: str

    def arguments(self, corpus: Path, dashes: str) -> list[str]:
        """The two tools spell their options alike, but for the dashes."""
        model = corpus / "qvbs" / self.model
        files = [str(model), str(model.with_name(f"{model.parent.name}.props"))]
        constants = [f"{dashes}const", self.constants] if self.constants else []
        return [*files, *constants, f"{dashes}property", self.query]


INSTANCES = {
    "crowds 6-20": Instance("dtmc/crowds/crowds.prism", "TotalRuns=6,CrowdSize=20", "positive",
                            "-hybrid"),
    "nand 40-4": Instance("dtmc/nand/nand.prism", "N=40,K=4", "reliable", "-sparse -bgs"),
    "cluster 128": Instance("ctmc/cluster/cluster.prism", "N=128,T=2000,t=20", "premium_steady",
                            "-sparse -gs"),
    "kanban 5": Instance("ctmc/kanban/kanban.prism", "t=5", "throughput", "-sparse -bgs"),
    "polling 18": Instance("ctmc/polling/polling.18.prism", "T=16", "s1_before_s2", "-sparse -bgs"),
    "tandem 1023": Instance("ctmc/tandem/tandem.prism", "c=1023,T=1000,t=0.2", "customers_T",
                            "-sparse"),
    "consensus 6-2": Instance("mdp/consensus/consensus.6.prism", "K=2", "disagree", "-sparse"),
    "csma 3-4": Instance("mdp/csma/csma.3-4.prism", "", "time_max", "-sparse"),
    "wlan 5": Instance("mdp/wlan/wlan.5.prism", "COL=0", "cost_min", "-explicit -gs"),
}


@dataclass(frozen=True)
class PeerRun:
    cpu_seconds: float
    value: float


def run_prism(name: str, corpus: Path, keep: Path | None) -> PeerRun | None:
    record = keep / f"{name.replace(' ', '-')}.json" if keep else None
    if record and record.exists():
        return PeerRun(**json.loads(record.read_text()))
    prism = next((peer for peer in peers_from_environment() if peer.key == "prism"), None)
    if not prism:
        return None
    instance = INSTANCES[name]
    room = ["-javamaxmem", "8g", "-cuddmaxmem", "4g", "-maxiters", "1000000"]
    completed = execute([*prism.command, *instance.arguments(corpus, "-"), *room,
                         *instance.prism_engine.split()], Path(), TIMEOUT)
    run = PeerRun(completed.cpu_seconds, float(search(r"^Result: (\S+)", completed.output)[1]))
    if record:
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps(asdict(run)))
    return run


def measure(name: str, corpus: Path, options: argparse.Namespace) -> tuple[list[str], float | None]:
    """The line of the table, and PRISM's time over ours."""
    command = [str(options.program.resolve()), *INSTANCES[name].arguments(corpus, "--"), "--json"]
    one, megabytes = execute_with_peak([*command, "--njob", "1"], Path(), TIMEOUT)
    many = execute([*command, "--njob", str(options.threads)], Path(), TIMEOUT)
    ours = json.loads(one.output)["results"][0]
    allowed = 150 + (16 * ours["transitions"] + 80 * ours["states"]) / 2**20
    line = [f"{name}, {INSTANCES[name].query}", f"{ours['states']:,}", f"{megabytes:.0f}",
            f"{allowed:.0f}", figure(one.wall_seconds / many.wall_seconds), figure(one.cpu_seconds)]
    peer = run_prism(name, corpus, options.keep)
    if not peer:
        return [*line, "", "", ""], None
    ratio = peer.cpu_seconds / one.cpu_seconds
    outside = max(0, ours["low"] - peer.value, peer.value - ours["high"]) / abs(ours["value"])
    return [*line, figure(peer.cpu_seconds), figure(ratio), f"{outside:.1g}"], ratio


def main() -> int:
    parser = argparse.ArgumentParser("scripts/benchmark-exact", description=__doc__)
    add = parser.add_argument
    add("pattern", nargs="?", default="*", help="of the instances' names, with * for any text")
    add("--threads", type=int, default=2, help="of the run that is compared with one thread (2)")
    add("--keep", type=Path, metavar="FOLDER", help="keep PRISM's times here, and reuse them")
    add("--program", type=Path, default=OUR_PROGRAM, help="our binary (build/cosmos)")
    options = parser.parse_args()
    if "COSMOS_CORPUS" not in os.environ:
        parser.error("COSMOS_CORPUS must name the folder that holds qvbs/")
    names = [name for name in INSTANCES if fnmatchcase(name, options.pattern)]
    if not names:
        parser.error(f"the instances are {', '.join(INSTANCES)}")

    rows = [measure(name, Path(os.environ["COSMOS_CORPUS"]), options) for name in names]
    header = ["Instance", "States", "Peak MB", "Allowed MB", f"Gain of {options.threads} threads",
              "CPU s", "PRISM s", "Ratio", "PRISM outside by"]
    print(table(header, (line for line, _ in rows)))
    if ratios := [ratio for _, ratio in rows if ratio]:
        print(f"PRISM takes {figure(statistics.geometric_mean(ratios))} times as long in geometric "
              f"mean, and at least {figure(min(ratios))} times.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
