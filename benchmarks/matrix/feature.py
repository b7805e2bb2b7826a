"""A row of the matrix: one feature, called in one way, on an input of any size."""
import os
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from benchmarks.process import execute


class Way(Enum):
    COMMAND = "command"
    LIBRARY = "library"
    MPI = "MPI"


@dataclass(frozen=True)
class Call:
    files: dict[str, str]
    arguments: str
    preparation: str = ""  # Arguments of a run that makes more files, and is not timed.
    typed: str = ""

    def prepare(self, program: Path, folder: Path) -> None:
        for name, text in self.files.items():
            (folder / name).write_text(text)
        if self.preparation:
            execute([str(program), *shlex.split(self.preparation)], folder, 600)


@dataclass(frozen=True)
class Feature:
    name: str
    size: int
    unit: str
    call: Callable[[int], Call]
    way: Way = Way.COMMAND


def command_of(way: Way, program: Path, call: Call) -> list[str]:
    arguments = shlex.split(call.arguments)
    if way is Way.LIBRARY:
        return [str(program.with_name("benchmarks") / "ask"), *arguments]
    launcher = shlex.split(os.environ["COSMOS_MPIRUN"]) if way is Way.MPI else []
    return [*launcher, str(program), *arguments, "--seed", "1", "--njob", "1"]
