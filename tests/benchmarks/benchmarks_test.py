"""The example nets and the benchmark models give their known values. Takes the program's path."""
import subprocess
import sys
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

from benchmarks.matrix.feature import Way, command_of
from benchmarks.matrix.features import GROUPS
from benchmarks.measure import Timing
from benchmarks.process import execute
from benchmarks.report import summary_line
from benchmarks.row import Row
from benchmarks.suites import SUITES
from benchmarks.tools import Answer, Ours, proportion

PROGRAM = sys.argv.pop(1)


def estimate(folder: Path, files: list[str], paths: int) -> Answer:
    ours = Ours([PROGRAM, *files, "--level", "0.9999"])
    return ours.read(execute(ours.command + ours.for_paths(paths), folder, 600).output)


class KnownValues(unittest.TestCase):
    def test_study(self) -> None:
        command = [sys.executable, "-B", "-m", "benchmarks.study", "--program", PROGRAM]
        study = subprocess.run([*command, "--widen", "5"], stdout=subprocess.PIPE, text=True)
        self.assertIn("24 of 24", study.stdout)
        self.assertEqual(study.returncode, 0, study.stdout)

    def test_examples(self) -> None:
        for name, automaton, exact in (("tandem", "full", 0.3357386904),
                                       ("polling", "waiting", 1.0848381244),
                                       ("shared-memory", "first-wait", 0.1492761548)):
            with self.subTest(name):
                files = [f"{name}.gspn", f"{automaton}.lha"]
                answer = estimate(Path("examples", name), files, 50_000)
                self.assertTrue(answer.low <= exact <= answer.high < 1.2 * answer.low, answer)

    def test_a_net_and_its_translation_for_the_peers_agree(self) -> None:
        for name in ("kanban", "reactions-3"):
            with self.subTest(name), tempfile.TemporaryDirectory() as scratch:
                job = SUITES["small"][name]()
                job.write(Path(scratch))
                net, modules = (estimate(Path(scratch), job.arguments[tool], 5000)
                                for tool in ("ours", "ymer"))
                self.assertTrue(0.1 < net.low < modules.high and modules.low < net.high < 0.9)


class Matrix(unittest.TestCase):
    def test_every_feature_answers(self) -> None:
        program = Path(PROGRAM)
        for feature in (feature for group in GROUPS.values() for feature in group):
            if feature.way is Way.MPI:
                continue
            with self.subTest(feature.name), tempfile.TemporaryDirectory() as scratch:
                call = feature.call(max(10, feature.size // 1000))
                call.prepare(program, Path(scratch))
                command = command_of(feature.way, program, call)
                completed = execute(command, Path(scratch), 600, call.typed)
                self.assertTrue(completed.output or list(Path(scratch).glob("x.*")))


class Ratios(unittest.TestCase):
    def test_summary_leaves_out_failures_and_other_answers(self) -> None:
        ours = Timing(replace(proportion(10_000, 0.5), firings=100_000), 1e-6, 0, None, "")

        def row(name: str, seconds_per_path: float, share: float) -> Row:
            theirs = Timing(proportion(1000, share), seconds_per_path, 0, None, "")
            return Row("suite", name, dict(auto=ours, peer=theirs))

        rows = [row("near", 4e-6, 0.52), row("far", 25e-6, 0.49), row("wrong", 1, 0.9),
                Row("suite", "failed", dict(auto=ours), dict(peer="crashed")),
                Row("suite", "refused", {}, dict(auto="not valid"))]
        self.assertEqual(summary_line("suite", rows, "peer"),
                         ["suite, peer", "2", "3", "10.0", "4.00", "near"])
        self.assertAlmostEqual(rows[0].nanoseconds_per_firing("peer") or 0, 400)


if __name__ == "__main__":
    unittest.main()
