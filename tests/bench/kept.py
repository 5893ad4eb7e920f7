"""Results that take minutes, kept on disk so that parts which are run alone can share them."""

import hashlib
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from options import Options

Result = TypeVar("Result")


def kept(options: Options, name: str, compute: Callable[[], Result]) -> Result:
    """`name` must tell all that the result depends on."""
    file = options.folder / "kept" / f"{name}.pickle"
    if not file.exists():
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(pickle.dumps(compute()))
    return pickle.loads(file.read_bytes())


def build_id(programs: Path) -> str:
    """Changes with the programs, so that no run of older ones is used."""
    names = ("splatlight", "splatlightd", "splatlight-import")
    return hashlib.sha256(b"".join((programs / n).read_bytes() for n in names)).hexdigest()[:12]
