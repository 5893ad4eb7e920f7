"""The benchmark's scenes, which lie outside the project."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from measure import Picture, read_exr

ROOT = Path(__file__).resolve().parents[2]
FOLDER = Path(os.environ.get("SPLATLIGHT_SHARED", ROOT.parent / "shared")) / "scenes"

Size = tuple[int, int]
Point = tuple[float, float, float]


@dataclass(frozen=True)
class Scene:
    name: str
    reference_size: Size = (160, 90)
    environment: Point = (0, 0, 0)

    @property
    def file(self) -> Path:
        return FOLDER / self.name / "scene.glb"

    def views(self, kind: str) -> Path:
        return FOLDER / self.name / f"{kind}.json"

    def size(self, times_reference: int) -> Size:
        return self.reference_size[0] * times_reference, self.reference_size[1] * times_reference

    def twin_references(self) -> tuple[Picture, Picture]:
        """Two independent renders of the twin by Cycles."""
        folder = FOLDER / self.name
        return read_exr(folder / "lambert-a.exr"), read_exr(folder / "lambert-b.exr")

    def write_twin(self, folder: Path) -> Path:
        """Writes the purely diffuse twin, on which all correct renderers agree."""
        twin = folder / f"{self.name}-twin.glb"
        subprocess.run([sys.executable, FOLDER / "lambert.py", self.file, twin], check=True)
        return twin


@dataclass(frozen=True)
class View:
    position: Point
    target: Point


LARGE = [
    Scene("classroom", environment=(0.33, 0.45, 0.69)),
    Scene("kitchen"),
    Scene("living-room-2"),
    Scene("staircase", (90, 160)),
    Scene("veach-ajar"),
]
ALL = [Scene("cornell-box", (120, 120)), *LARGE]


def choose(names: list[str], default: list[Scene]) -> list[Scene]:
    if not FOLDER.is_dir():
        sys.exit(f"the benchmark's scenes are not at {FOLDER}; set SPLATLIGHT_SHARED")
    known = {scene.name: scene for scene in ALL}
    if unknown := set(names) - set(known):
        sys.exit(f"unknown scene {', '.join(sorted(unknown))}; there are {', '.join(known)}")
    return [known[name] for name in names] or default
