"""What a renderer's noise costs, from two seeds and no references."""

from collections.abc import Callable
from dataclasses import dataclass

from measure import Picture, on_patches, variance
from timing import Seconds


@dataclass(frozen=True)
class TwoSeeds:
    seconds: Seconds  # Of one.
    first: Picture
    second: Picture

    def mean(self) -> Picture:
        return (self.first + self.second) / 2

    def on_patches(self) -> "TwoSeeds":
        return TwoSeeds(self.seconds, on_patches(self.first), on_patches(self.second))

    def variance(self, smooth: Picture) -> float:
        """Relative to `smooth`, which must be the same for all that are compared."""
        return variance(self.first, self.second, smooth)

    def cost(self, smooth: Picture) -> float:
        """CPU seconds to an error of 1."""
        return self.seconds.cpu * self.variance(smooth)

    def columns(self, name: str, smooth: Picture) -> dict[str, float]:
        return self.seconds.columns(name) | {f"{name}, variance": self.variance(smooth)}


def two_seeds(render: Callable[[int], tuple[Seconds, Picture]]) -> TwoSeeds:
    (one, first), (other, second) = render(1), render(2)
    both = one + other
    return TwoSeeds(Seconds(both.cpu / 2, both.wall / 2), first, second)
