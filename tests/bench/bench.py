"""Runs the benchmarks, and writes their tables and pictures to build/bench."""

import argparse
import importlib
from pathlib import Path

from options import Options
from scenes import ALL, LARGE, ROOT, choose

PARTS = {
    "race": "speed at equal error against Cycles",
    "release": "the same against the last release",
    "twins": "the same against Mitsuba 3, on the diffuse twins",
    "spheres": "metal and glass against Mitsuba 3",
    "fidelity": "consistency, energy error and bias",
    "scaling": "threads, large inputs, batches, flicker and open scenes",
}


def main() -> None:
    parser = argparse.ArgumentParser("./run bench", description=__doc__)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help="default: all")
    parser.add_argument(
        "--only",
        choices=PARTS,
        action="append",
        help="; ".join(f"{name}: {about}" for name, about in PARTS.items()),
    )
    parser.add_argument("--reference-samples", type=int, default=512, metavar="N")
    parser.add_argument(
        "--release-programs",
        type=Path,
        metavar="FOLDER",
        help="the release's built programs; default: build them under build/",
    )
    arguments = parser.parse_args()
    folder = ROOT / "build" / "bench"
    folder.mkdir(exist_ok=True)
    options = Options(folder, arguments.reference_samples, arguments.release_programs)
    for part in arguments.only or PARTS:
        scenes = choose(arguments.scenes, ALL if part == "fidelity" else LARGE)
        text = importlib.import_module(part).run(scenes, options)
        (folder / f"{part}.md").write_text(text)
        print(f"\n## {part}\n\n{text}", flush=True)


if __name__ == "__main__":
    main()
