"""A batch of views, and what it costs: ours in full, and another build's from sampled frames."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from kept import build_id, kept
from measure import Picture
from options import Options
from references import References, Subject
from scenes import Scene, Size, View
from service import BIN, Service, serve
from timing import Seconds

# Of a walk of 240 views, frames 135 and 45. Peers get only the first.
SAMPLED = (135 / 240, 45 / 240)
FURTHER_FRAMES = 8


@dataclass(frozen=True)
class Batch:
    scene: Scene
    options: Options
    kind: str
    views: list[dict[str, Any]]
    file: Path | None = None  # In place of the scene's own.
    filter: str = "tent"  # Peers have a box alone.

    @property
    def size(self) -> Size:
        return self.scene.size(self.options.scale)

    @property
    def name(self) -> str:
        size = f"{self.size[0]}x{self.size[1]}"
        return f"{self.scene.name}-{self.kind}-{len(self.views)}-{size}-{self.filter}"

    @property
    def sampled(self) -> list[int]:
        return [self.frame_at(share) for share in SAMPLED]

    def frame_at(self, share: float) -> int:
        return min(round(share * len(self.views)), len(self.views) - 1)

    def run_from(self, first: int, most: int) -> range:
        return range(first, min(first + most, len(self.views)))

    def view(self, frame: int) -> View:
        return View(self.views[frame]["position"], self.views[frame]["target"])

    def flags(self, frames: range | None = None) -> tuple[object, ...]:
        file = self.options.folder / f"{self.name}.json"
        file.write_text(json.dumps(self.views))
        chosen = (
            ("--frames", f"{frames[0]}-{frames[-1]}", "--filter", self.filter) if frames else ()
        )
        return ("--views", file, *chosen)

    def subject(self, frame: int) -> Subject:
        label = f"{self.name.removeprefix(self.scene.name)}-{frame}"
        flags = self.flags(self.run_from(frame, 1))
        return Subject(self.scene, self.options, label=label, flags=flags)

    @contextmanager
    def serve(self, programs: Path = BIN) -> Iterator[Service]:
        with serve(self.scene, self.options.folder, file=self.file, programs=programs) as service:
            yield service

    def output(self, extension: str = "png") -> str:
        """A pattern for the frame's number."""
        return str(self.options.folder / "frames" / f"{self.name}-%03d.{extension}")

    def save(
        self, service: Service, *flags: object, frames: range | None = None, extension: str = "png"
    ) -> tuple[Seconds, dict[str, Any]]:
        (self.options.folder / "frames").mkdir(exist_ok=True)
        flags += ("--size", f"{self.size[0]}x{self.size[1]}", "-o", self.output(extension))
        return service.call("render", *self.flags(frames or range(len(self.views))), *flags)

    def picture(self, service: Service, frame: int) -> tuple[Seconds, Picture]:
        return service.render(self.size, *self.flags(self.run_from(frame, 1)))

    def references(self, frame: int) -> References:
        with self.serve() as judge:
            return self.subject(frame).our_references(judge)

    def errors(self, pictures: list[Picture]) -> list[float]:
        """Of the first sampled frames."""
        pairs = zip(self.sampled, pictures, strict=False)
        return [self.references(frame).error(picture) for frame, picture in pairs]


def shared_batch(scene: Scene, options: Options, kind: str, filter: str = "tent") -> Batch:
    """`kind` is "walk" or "scattered"."""
    views = json.loads(scene.views(kind).read_text())
    return Batch(scene, options, kind, views[: options.most_views], filter=filter)


@dataclass(frozen=True)
class Cost:
    """Times are CPU seconds."""

    whole: float  # From a fresh server.
    further_frame: float
    sampled: list[Picture]
    peak_memory: int  # The server's, in bytes.


def our_cost(batch: Batch) -> Cost:
    def run() -> Cost:
        with batch.serve() as ours:
            whole, peak = batch.save(ours)[0], ours.peak_memory()
            again = batch.run_from(batch.sampled[0], FURTHER_FRAMES)
            further = batch.save(ours, frames=again)[0].cpu / len(again)
            pictures = [batch.picture(ours, frame)[1] for frame in batch.sampled]
        return Cost(whole.cpu, further, pictures, peak)

    return kept(batch.options, f"{batch.name}-whole-{build_id(BIN)}", run)


def scaled_cost(batch: Batch, programs: Path) -> Cost:
    """For a build whose frames share nothing but the job: its start, and its sampled frames."""

    def run() -> Cost:
        with batch.serve(programs) as service:
            start = service.call("simplify", *batch.flags())[0].cpu
            # Starting the CLI and hashing the scene are paid once in a real batch.
            call = service.call("simplify", *batch.flags())[0].cpu
            for frame in batch.sampled:  # Builds any further splat set, which is not charged.
                service.raw((16, 16), "splats", 1, 0, *batch.subject(frame).flags)
            runs = [batch.picture(service, frame) for frame in batch.sampled]
            frame_cost = mean(seconds.cpu for seconds, _ in runs) - call
            whole = start + len(batch.views) * frame_cost
            return Cost(whole, frame_cost, [picture for _, picture in runs], service.peak_memory())

    return kept(batch.options, f"{batch.name}-scaled-{build_id(programs)}", run)
