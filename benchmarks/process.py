"""Runs a command, and times it with all its children."""
import os
import resource
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


class Failure(Exception):
    """A tool gave no answer."""


@dataclass(frozen=True)
class Completed:
    output: str
    cpu_seconds: float
    wall_seconds: float


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def execute(command: list[str], folder: Path, timeout: float, typed: str = "") -> Completed:
    cpu, wall = children_cpu_seconds(), time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True, errors="replace",
                          start_new_session=True) as process:
        try:
            output, errors = process.communicate(typed, timeout)
        except subprocess.TimeoutExpired:
            raise Failure(f"no answer in {timeout:g} s") from None
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode != 0:
        reason = (errors or output).strip().partition("\n")[0][:300]
        raise Failure(f"status {process.returncode}: {reason}")
    return Completed(output, children_cpu_seconds() - cpu, time.perf_counter() - wall)


def execute_with_peak(command: list[str], folder: Path, timeout: float,
                      typed: str = "") -> tuple[Completed, float]:
    """Also the most megabytes resident. A child of our own would count those of this process."""
    with tempfile.NamedTemporaryFile("r") as kilobytes:
        completed = execute(["time", "--format=%M", f"--output={kilobytes.name}", *command],
                            folder, timeout, typed)
        return completed, int(kilobytes.read()) / 1024
