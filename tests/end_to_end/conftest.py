import os
from collections.abc import Iterator
from pathlib import Path

import pytest

pytest.register_assert_rewrite("programs")

from gltf import room  # noqa: E402
from programs import Server  # noqa: E402


@pytest.fixture(autouse=True)
def empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Each test works in a folder of its own, without the user's settings."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith("SPLATLIGHT"):
            monkeypatch.delenv(name)


@pytest.fixture
def server(empty_folder: None, monkeypatch: pytest.MonkeyPatch) -> Iterator[Server]:
    """A fresh server, which the CLI uses unless told otherwise."""
    with Server() as running:
        monkeypatch.setenv("SPLATLIGHT_SERVER", running.address)
        yield running


@pytest.fixture
def scene(empty_folder: None) -> Path:
    return room().save("room.glb")
