"""Renders of one picture at rising cost, and the time that they take to reach an error."""

from dataclasses import dataclass

import numpy as np
from measure import AtLeast, Picture
from timing import Seconds

# A ladder is extended to at most so many times its last step's time.
FURTHEST = 2


@dataclass(frozen=True)
class Step:
    seconds: Seconds
    error: float
    picture: Picture

    def columns(self, name: str) -> dict[str, float]:
        return self.seconds.columns(name) | {f"{name}, error": self.error}


Ladder = list[Step]


def forecast(target: float, ladder: Ladder) -> float:
    """CPU seconds, on the line through the last two steps however far. Only for choosing."""
    before, after = ladder[-2:]
    errors = [max(step.error, target / 10) for step in (before, after)]
    fall = np.log(errors[0] / errors[1]) / np.log(after.seconds.cpu / before.seconds.cpu)
    return float(after.seconds.cpu * (errors[1] / target) ** (1 / max(fall, 0.05)))


def time_to_reach(target: float, ladder: Ladder, clock: str = "cpu") -> float:
    """Read off the line between two steps, on log-log axes. There are at least two."""
    times = [getattr(step.seconds, clock) for step in ladder]
    last = next((i for i, step in enumerate(ladder) if step.error <= target), len(ladder) - 1)
    if last == 0:
        return times[0]
    # The references' noise can take a small error below zero.
    before, after = (max(step.error, target / 10) for step in ladder[last - 1 : last + 1])
    if after < before:
        part = np.log(target / before) / np.log(after / before)
        seconds = float(times[last - 1] * (times[last] / times[last - 1]) ** part)
        if seconds <= FURTHEST * times[last]:
            return seconds
    return AtLeast(times[last])
