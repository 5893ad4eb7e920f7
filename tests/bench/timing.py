"""What work costs. CPU seconds are the ones to compare, since a busy machine barely moves them."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True)
class Seconds:
    cpu: float
    wall: float

    def __add__(self, other: "Seconds") -> "Seconds":
        return Seconds(self.cpu + other.cpu, self.wall + other.wall)

    def columns(self, name: str) -> dict[str, float]:
        return {f"{name}, CPU s": self.cpu, f"{name}, wall s": self.wall}


def cpu_seconds(pid: int) -> float:
    """Of that process, of its children that have ended, and of ours."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    ours = os.times()
    ticks = sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK") + ours.children_user + ours.children_system


def timed(pid: int, work: Callable[[], Result]) -> tuple[Seconds, Result]:
    """For work that is done by that process, and by any programs that `work` runs."""
    cpu, wall = cpu_seconds(pid), time.perf_counter()
    result = work()
    return Seconds(cpu_seconds(pid) - cpu, time.perf_counter() - wall), result
