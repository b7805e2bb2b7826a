"""Gives the program input past each of its limits, with 4 GB of address space, and times the
refusal. Every limit has its default but that on a path's steps, which takes minutes to reach."""
import argparse
import os
import shlex
import sys
import tempfile
import time
from fnmatch import fnmatchcase
from pathlib import Path

from benchmarks import automata, models
from benchmarks.matrix import inputs
from benchmarks.matrix.feature import Call
from benchmarks.matrix.features import asking, on_net
from benchmarks.net import Net
from benchmarks.philosophers import philosophers
from benchmarks.process import Failure, execute
from benchmarks.report import figure, table
from benchmarks.tools import OUR_PROGRAM

MOST_SECONDS = 5
DEPTH = 1_000_000


def nested(core: str, opening: str = "-(", closing: str = ")") -> str:
    return opening * DEPTH + core + closing * DEPTH


def one_transition(law: str, rate: str, inputs_: str, outputs: str) -> Net:
    net = Net(dict(p=1))
    net.add("t", law, [rate] if rate else [], inputs_, outputs)
    return net


def module(variables: str, commands: str) -> str:
    return f"dtmc\nmodule m\n{variables}\n{commands}\nendmodule\n"


def watched(automaton: str) -> Call:
    return Call({"n.gspn": models.tandem(5).gspn(), "a.lha": automaton}, "n.gspn a.lha")


def deep_xml(extension: str, root: str, element: str) -> Call:
    body = nested("", f"<{element}>", f"</{element.split()[0]}>")
    return Call({f"n.{extension}": f"<{root}>{body}</{root}>"}, f"check n.{extension}")


def cases() -> dict[str, tuple[Call, str]]:
    """Each with the words that the refusal must have."""
    tandem, wide = models.tandem(5), "x : [0..1000000]; y : [0..1000000]; z : [0..1000000];"
    endless = "--formula 'F queue1 + queue2 = 11'"
    growing = one_transition("EXPONENTIAL", "1 / p", "", "p")
    spinning = automata.automaton(
        ["t"], ["PROB"], dict(a="TRUE, (t:1)", b="TRUE", end="queue2 = 5"),
        ["(a, b), #, t <= 1, #", "(b, a), #, #, #", "(b, end), ALL, #, #"])
    large = models.ring(5000)
    large.immediate("spin", "q0", "q0")
    negated = nested("x", "!(")
    states = "".join(f"state s{i} {{\n[*] --> s{i + 1}\n" for i in range(DEPTH // 10))
    return {
        "immediate loop": (on_net(one_transition("IMMEDIATE", "", "p", "p"), "--loop 1"),
                           "--max-timeless-steps"),
        "immediate loop, large net": (on_net(large, "--loop 1"), "--max-timeless-steps"),
        "autonomous loop": (watched(spinning), "--max-timeless-steps"),
        "endless path": (on_net(tandem, f"{endless} --max-path-steps 1e8"), "--max-path-steps"),
        "colours": (Call({"n.grml": philosophers(10**9)}, "n.grml --loop 1"), "--max-unfolded"),
        "bindings": (Call({"n.grml": philosophers(2_600_000)}, "n.grml --loop 1"),
                     "--max-unfolded"),
        "array": (watched(automata.accumulate("1", 1).replace("{t, x", "{DISC a[999999999], t, x")),
                  "--max-unfolded"),
        "--sampling": (on_net(tandem, "--sampling 1e9 1"), "--max-unfolded"),
        "bins": (watched("PDF(Last(x), 1e-9, 0, 1);\n" + automata.accumulate("1", 1)), "bins"),
        "initial states": (asking("m.prism", module(wide, "") + "init x + y > z endinit",
                                  "P=? [ X x=1 ]", "--simulate --uniform-start"), "--max-unfolded"),
        "nesting in .gspn": (on_net(one_transition("EXPONENTIAL", nested("p"), "p", ""),
                                    "--loop 1"), "--max-nesting"),
        "nesting in .lha": (watched(automata.accumulate(nested("queue1"), 1)), "--max-nesting"),
        "nesting in PRISM": (asking("m.prism", module("x : bool;", f"[] {negated} -> true;"),
                                    "P=? [ X x ]"), "--max-nesting"),
        "nesting in PCTL": (asking("m.prism", module("x : bool;", ""),
                                   nested("x", "P>0 [ X ", "]")), "--max-nesting"),
        "nesting in .puml": (Call({"m.puml": inputs.chart([states, "}\n" * (DEPTH // 10)])},
                                  "check m.puml"), "--max-nesting"),
        "nesting in GrML": (deep_xml("grml", "model", 'attribute name="a"'), "--max-nesting"),
        "nesting in PNML": (deep_xml("pnml", "pnml", "page"), "--max-nesting"),
        "nesting in .pnpro": (Call({"n.pnpro": inputs.project(
            one_transition("EXPONENTIAL", nested("1"), "p", ""))}, "check n.pnpro"),
            "--max-nesting"),
        "unbounded net": (on_net(growing, "--prop 'S=? [ p=1 ]'"), "--max-memory"),
        "state space": (asking("m.prism", module(wide, "".join(
            f"[] {v}<1000000 -> ({v}'={v}+1);" for v in "xyz")), "P=? [ F x+y+z=3000000 ]"),
            "--max-memory"),
        "explicit chain": (asking("m.tra", "2000000000 1\n0 1 1\n", 'P=? [ F "deadlock" ]'),
                           "--max-memory"),
        "sweep": (asking("m.prism", inputs.field(25, "ctmc"), "P=? [ F<=T x=1 ]",
                         "--const T=1:1e-9:2"), "--max-sweep"),
        "tokens": (on_net(one_transition("EXPONENTIAL", "1", "", "p " * 100_000), "--loop 1e6"),
                   "2147483647"),
        "file size": (Call({}, "check huge.gspn"), "2 GiB"),
    }


def refusal(call: Call, options: argparse.Namespace) -> tuple[float, str]:
    """The wall seconds, and how it ended."""
    program = options.program.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        call.prepare(program, folder)
        with (folder / "huge.gspn").open("w") as sparse:
            os.truncate(sparse.fileno(), 3 * 2**30)
        command = ["prlimit", f"--as={4 * 10**9}", str(program), *shlex.split(call.arguments)]
        start, ending = time.perf_counter(), "answered"
        try:
            execute(command, folder, options.timeout)
        except Failure as failure:
            ending = str(failure)
        return time.perf_counter() - start, ending


def main() -> int:
    parser = argparse.ArgumentParser("scripts/benchmark-limits", description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", default=["*"], metavar="PATTERN",
        help="of the cases' names, with * for any text")
    add("--timeout", type=float, default=600, help="seconds for one run (600)")
    add("--program", type=Path, default=OUR_PROGRAM, help="our binary (build/cosmos)")
    options = parser.parse_args()
    lines, late = [], []
    for name, (call, words) in cases().items():
        if not any(fnmatchcase(name, pattern) for pattern in options.patterns):
            continue
        seconds, ending = refusal(call, options)
        is_named = ending.startswith(("status 1:", "status 2:")) and words in ending
        lines.append([name, words if is_named else ending, figure(seconds)])
        if not is_named or seconds > MOST_SECONDS:
            late.append(name)
    print(table(["Input", "Refusal names", "Seconds"], lines))
    print(f"Not refused by name within {MOST_SECONDS} s: {', '.join(late) or 'none'}.")
    return int(bool(late))


if __name__ == "__main__":
    sys.exit(main())
