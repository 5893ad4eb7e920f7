"""What the command line says to each part of the benchmark."""

from dataclasses import dataclass
from pathlib import Path

USUAL_SCALE = 4


@dataclass(frozen=True)
class Options:
    folder: Path  # For results and references.
    reference_samples: int
    release_programs: Path | None
    scale: int  # A picture's sides, over those of its scene's reference size.
    most_views: int | None  # Of a batch.
