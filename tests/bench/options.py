"""What the command line says to each part of the benchmark."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    folder: Path  # For results and references.
    reference_samples: int
    release_programs: Path | None
