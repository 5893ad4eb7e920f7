"""Dropped connections, restarted servers and evicted jobs."""

import contextlib
import json
from pathlib import Path

import pytest
from gltf import room
from programs import CLI, EXACT, FEW_RAYS, SMALL, Server, execute, report
from relay import Relay

FRAME_BYTES = 48 * 32 * 16


def test_upload_resumes_where_it_broke_off(server):
    model = room()
    model.buffer += bytes(12 << 20)
    relay = Relay(server.address, most=5 << 20)  # Starting over would never get through.
    assert report("inspect", model.save("big.glb"), "--server", relay.address)["triangles"] == 36
    assert relay.cuts >= 2


def test_one_failed_first_connection_is_not_the_end(server):
    relay = Relay(server.address, most=1 << 20)
    relay.refusals = 1
    assert report("status", "--server", relay.address)["jobs"] == 0
    assert relay.refusals == 0


@pytest.mark.parametrize("fault", ["cut", "restart", "eviction"])
def test_batch_survives(server, scene, fault):
    views = [{"position": [x / 5, 1, 1], "target": [0, 1, -1]} for x in range(5)]
    Path("views.json").write_text(json.dumps(views))
    batch = ["render", scene, *SMALL, *FEW_RAYS, "--views", "views.json"]
    job = report(*batch, "-o", "calm_%d.exr")["job"]

    with contextlib.ExitStack() as servers:

        def on_cut():
            if fault == "restart":
                relay.server = servers.enter_context(Server()).address
            if fault == "eviction":
                report("jobs", "delete", job)

        # There is room for two frames a connection: redoing finished ones would never end.
        relay = Relay(server.address, int(2.7 * FRAME_BYTES), on_cut)
        result = report(*batch, "-o", "rough_%d.exr", "--server", relay.address)
    assert relay.cuts >= 2 and len(result["outputs"]) == 5
    for i in range(5):
        assert Path(f"rough_{i}.exr").read_bytes() == Path(f"calm_{i}.exr").read_bytes()
    assert not list(Path().glob(".*"))


def test_patience_starts_anew_after_each_frame(server, scene):
    relay = Relay(server.address, int(1.7 * FRAME_BYTES))
    flags = [*EXACT, "--turntable", "110", "-o", "%d.exr", "--server", relay.address]
    assert len(report("render", scene, *flags)["outputs"]) == 110
    assert relay.cuts > 100  # More than one picture outlasts.


@pytest.mark.parametrize(
    "words",
    [["render", *EXACT, "-o", "old.png"], ["simplify", *FEW_RAYS, "--export-rays", "old.csv"]],
)
def test_giving_up_leaves_the_earlier_file(server, scene, words):
    Path(words[-1]).write_text("earlier")
    relay = Relay(server.address, FRAME_BYTES // 4)
    done = execute(CLI, *words, scene, "--server", relay.address, "--retry-seconds", "0")
    assert done.returncode == 1 and "unavailable" in done.stderr.splitlines()[-1]
    assert sorted(path.name for path in Path().iterdir()) == [words[-1], scene.name]
    assert Path(words[-1]).read_text() == "earlier"
