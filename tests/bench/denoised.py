"""Both renderers denoised: the time that each takes to the error of our default picture."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from cycles_peer import PREFILTERS, Cycles, Denoising
from ladders import Ladder, Step, time_to_reach
from measure import AtLeast
from references import Subject
from service import Service

# The references cannot tell smaller errors apart, so both are then timed to this one.
LEAST_ERROR = 0.001
FIRST_SAMPLES = 16
MOST_SAMPLES = 160
# A denoised picture's error falls about as this power of its samples. It only plans Cycles' runs.
FALL = 0.7


def samples_needed(samples: int, step: Step, target: float) -> float:
    return samples * (max(step.error, 0) / target) ** (1 / FALL)


def climb(
    run: Callable[[int], Step], first: Step, target: float, most: int = MOST_SAMPLES
) -> dict[int, Step]:
    """Aims each run of Cycles at the target, until its time can be read off or runs out."""
    samples, steps = FIRST_SAMPLES, {FIRST_SAMPLES: first}
    while True:
        needed = 4 * round(samples_needed(samples, steps[samples], target) / 4)
        # Steps closer than a factor of two would give no slope.
        if steps[samples].error > target:
            samples = min(max(needed, 2 * samples), most)
        else:
            samples = max(min(needed, samples // 2), 4)
        steps[samples] = run(samples)
        seconds = time_to_reach(target, [steps[each] for each in sorted(steps)])
        if samples == most or not isinstance(seconds, AtLeast):
            return steps


@dataclass
class DenoisedHeat:
    subject: Subject
    ours: Service
    cycles: Cycles

    def __post_init__(self) -> None:
        self.our_references = self.subject.our_references(self.ours)
        self.peer_references = self.subject.peer_references(self.cycles)
        self.ours.raw((16, 16), "splats", 1, 0, view=self.subject.held_out)  # Builds its splats.
        self.draft, self.standard = self.our_step("--quality", "draft"), self.our_step()
        self.target = max(self.standard.error, LEAST_ERROR)
        self.our_ladder = [self.draft, self.standard]
        if self.standard.error < self.target:
            self.our_ladder.insert(1, self.our_step("--samples", 16))
        self.peer_steps: dict[int, Step] = {}

    def our_step(self, *flags: object) -> Step:
        seconds, picture = self.ours.render(self.subject.size, *flags, view=self.subject.held_out)
        return Step(seconds, self.our_references.error(picture), picture)

    def peer_step(self, samples: int, denoising: Denoising) -> Step:
        seconds, picture = self.cycles.render(self.subject.size, samples, 3, denoising)
        return Step(seconds, self.peer_references.error(picture), picture)

    def best_denoising(self, seconds_a_sample: float) -> tuple[Denoising, Step]:
        """The settings that promise to reach the target soonest, and their first step."""
        trials: dict[Denoising, Step] = {}

        def forecast(denoising: Denoising) -> float:
            step = trials[denoising]
            further = samples_needed(FIRST_SAMPLES, step, self.target) - FIRST_SAMPLES
            return step.seconds.cpu + further * seconds_a_sample

        def best_after(*untried: Denoising) -> Denoising:
            trials.update({each: self.peer_step(FIRST_SAMPLES, each) for each in untried})
            return min(trials, key=forecast)

        enlarged = best_after(*(Denoising(prefilter, 2) for prefilter in PREFILTERS))
        best = best_after(Denoising(enlarged.prefilter, 1))
        return best, trials[best]

    def climb(self, denoising: Denoising, first: Step) -> None:
        self.peer_steps = climb(partial(self.peer_step, denoising=denoising), first, self.target)

    def peer_ladder(self) -> Ladder:
        return [self.peer_steps[samples] for samples in sorted(self.peer_steps)]

    def our_time(self, clock: str = "cpu") -> float:
        return time_to_reach(self.target, self.our_ladder, clock)

    def peer_time(self, clock: str = "cpu") -> float:
        return time_to_reach(self.target, self.peer_ladder(), clock)

    def ratio(self, clock: str = "cpu") -> float:
        return self.peer_time(clock) / self.our_time(clock)

    def columns(self) -> dict[str, float]:
        """What was run, and what was read off it."""
        most = max(self.peer_steps)
        return (
            self.draft.columns("draft")
            | self.standard.columns("standard")
            | {"Cycles' longest run, samples": most}
            | self.peer_steps[most].columns("That run")
            | {
                "Error raced to": self.target,
                "Ours to it, CPU s": self.our_time(),
                "Cycles to it, CPU s": self.peer_time(),
            }
        )
