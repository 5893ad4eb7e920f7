"""Speed at equal error against our own release."""

import subprocess
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from ladders import Step
from measure import energy_and_block_error
from noise import TwoSeeds, two_seeds
from options import Options
from references import Subject
from report import Row, table, tables
from scenes import ROOT, Scene
from service import BIN, Service, serve
from timing import Seconds

COMMIT = "7a5abff"
# With no denoiser, the release blurs the splat modes' diffuse bounce while the picture's pixels are
# over 43 times a pixel's samples. At a scene's reference size these stop that, and bring a pilot.
UNBLURRED_SAMPLES = 512
# The largest scene, and so the one in which loading counts most.
COLD_SCENE = "kitchen"


@cache
def build_release() -> Path:
    """The folder of its programs."""
    source = ROOT / "build" / f"release-{COMMIT}"
    if not (source / "run").exists():
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", COMMIT])
        source.mkdir(exist_ok=True)
        subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
    subprocess.run([source / "run", "build"], check=True)
    return source / "build" / "bin"


def release_programs(options: Options) -> Path:
    return options.release_programs or build_release()


@dataclass
class Runs:
    start: Seconds
    standard: Step
    exact: TwoSeeds
    splats: TwoSeeds


def measure(subject: Subject, service: Service, judge: Service) -> Runs:
    """The references are `judge`'s."""
    start = service.call("simplify")[0]
    seconds, picture = service.render(subject.size)
    small = subject.scene.reference_size
    return Runs(
        start,
        Step(seconds, subject.our_references(judge).error(picture), picture),
        two_seeds(partial(service.raw, subject.size, "exact", 16)),
        two_seeds(partial(service.raw, small, "splats", UNBLURRED_SAMPLES)),
    )


def compare(new: Runs, old: Runs) -> dict[str, Row]:
    large, small = new.standard.picture, (new.splats.mean() + old.splats.mean()) / 2
    # Variance does not see light that is lost.
    energy = energy_and_block_error(new.splats.mean(), old.splats.mean())[0]
    return {
        "The release's CPU seconds over ours": {
            "exact, at equal error": old.exact.cost(large) / new.exact.cost(large),
            "Splat sampling, at equal error": old.splats.cost(small) / new.splats.cost(small),
            "standard, whatever its error": old.standard.seconds.cpu / new.standard.seconds.cpu,
            "Load and simplify": old.start.cpu / new.start.cpu,
        },
        "exact, 16 samples": new.exact.columns("Ours", large) | old.exact.columns("Release", large),
        f"splats, {UNBLURRED_SAMPLES} samples on 14,400 pixels": new.splats.columns("Ours", small)
        | old.splats.columns("Release", small)
        | {"Our energy beyond its, %": 100 * energy},
        "standard": new.standard.columns("Ours") | old.standard.columns("Release"),
        "Load and simplify": new.start.columns("Ours") | old.start.columns("Release"),
    }


def cold_render(scene: Scene, folder: Path, programs: Path) -> Seconds:
    with serve(scene, folder, programs=programs) as service:
        return service.call("render", "-o", folder / "cold.png")[0]


def run(scenes: list[Scene], options: Options) -> str:
    folder, programs = options.folder, release_programs(options)
    rows, cold = {}, {}
    for scene in scenes:
        subject = Subject(scene, options)
        with serve(scene, folder) as ours, serve(scene, folder, programs=programs) as release:
            rows[scene.name] = compare(
                measure(subject, ours, ours), measure(subject, release, ours)
            )
        print(tables({scene.name: rows[scene.name]}), flush=True)
        if scene.name == COLD_SCENE:
            new, old = (cold_render(scene, folder, each) for each in (BIN, programs))
            cold[scene.name] = new.columns("Ours") | old.columns("Release")
    return tables(rows) + (f"\nA cold render with no flags:\n\n{table(cold)}" if cold else "")
