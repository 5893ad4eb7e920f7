"""Many views of one job."""

import json
from pathlib import Path

import numpy as np
import pytest
from gltf import cube, room
from programs import EXACT, FEW_RAYS, SMALL, pixels, refusal, report

pytestmark = pytest.mark.usefixtures("server")
VIEWS = [{"position": [x / 4 - 0.5, 1, 1.5], "target": [0, 1, -1]} for x in range(5)]


def contents(pattern):
    return [path.read_bytes() for path in sorted(Path().glob(pattern))]


@pytest.fixture
def batch(scene):
    Path("views.json").write_text(json.dumps(VIEWS))
    return ["render", scene, *SMALL, *FEW_RAYS, "--views", "views.json"]


def test_parts_of_a_batch_are_the_same_job_and_the_same_files(batch):
    whole = report(*batch, "-o", "whole_%04d.png")
    assert whole["outputs"] == [f"whole_000{i}.png" for i in range(5)]
    assert len({frame["exposure"] for frame in whole["frames"]}) == 1
    frames = contents("whole_*")
    assert len(set(frames)) == 5

    report("jobs", "delete", whole["job"])
    assert report(*batch, "--frames", "4,1-2", "-o", "some_%d.png")["job"] == whole["job"]
    assert contents("some_*") == [frames[1], frames[2], frames[4]]
    shards = [report(*batch, "--shard", f"{i}/2", "-o", "shard_%d.png") for i in range(2)]
    assert [(shard["job"], [f["frame"] for f in shard["frames"]]) for shard in shards] == [
        (whole["job"], [0, 1, 2]),
        (whole["job"], [3, 4]),
    ]
    assert contents("shard_*") == frames


@pytest.mark.parametrize("kind", ["png", "jpg", "exr"])
def test_frame_is_the_same_file_alone_and_its_region_the_same_pixels(batch, kind):
    report(*batch, "-o", f"all_%d.{kind}")
    report(*batch, "--frames", "3", "-o", f"alone.{kind}")
    assert contents("alone.*") == contents("all_3.*")
    report(*batch, "--region", "8,16,24,8", "-o", f"part_%d.{kind}")
    assert np.array_equal(pixels(f"part_3.{kind}"), pixels(f"all_3.{kind}")[16:24, 8:32])


@pytest.mark.parametrize("stops", [-28, 28])
def test_compact_tiles_keep_very_dim_and_very_bright_light(stops):
    flags = ["render", cube().save("cube.glb"), *EXACT, "--turntable", "2", "--transparent"]
    for name, power in (("usual", 0), ("extreme", stops)):
        sky = ",".join(repr(channel * 2.0**power) for channel in (1, 0.5, 0.25))
        report(*flags, "--environment", sky, f"--exposure={-power}", "-o", f"{name}_%d.png")
    usual = pixels("usual_1.png")
    assert usual[..., :3].max() > 0.3 and usual[..., 3].min() == 0
    assert pixels("extreme_1.png") == pytest.approx(usual, abs=1.5 / 255)


def test_name_without_a_number_is_refused_before_anything_is_sent(scene, batch):
    for words in (batch, ["render", scene, "--turntable", "3"], [*batch, "--shard", "0/5"]):
        assert "frame_%04d.png" in refusal(*words, "-o", "one.png")
    assert report("status")["memory_used"] == 0


def test_skip_existing(batch):
    Path("f0.png").write_bytes(b"done before")
    Path("f1.png").write_bytes(b"")
    result = report(*batch, "--skip-existing", "-o", "f%d.png")
    assert (result["skipped"], len(result["outputs"])) == (["f0.png"], 4)
    assert Path("f0.png").read_bytes() == b"done before"


def test_csv_from_a_spreadsheet_is_the_same_job_as_json(scene, batch):
    rows = [";".join(str(n).replace(".", ",") for n in v["position"] + v["target"]) for v in VIEWS]
    lines = ["My views;;;;;", "X;Y;Z;Target X;Target Y;Target Z", *rows, ";;;;;"]
    Path("views.csv").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    flags = ["--mode", "exact", "--frames", "0", "-o", "a.png"]
    assert report(*batch[:-1], "views.csv", *flags)["job"] == report(*batch, *flags)["job"]


def test_each_view_has_its_own_lens_and_exposure(scene):
    extras = [{}, {"fov": 20}, {"shift": [0, 0.2]}, {"aperture": 0.2}, {"panorama": True}]
    extras.append({"exposure": 3})
    Path("views.json").write_text(json.dumps([VIEWS[0] | extra for extra in extras]))
    flags = ["render", scene, *EXACT, "--exposure", "1", "--write-cameras"]
    result = report(*flags, "--views", "views.json", "-o", "f%d.png")
    assert [frame["exposure"] for frame in result["frames"]] == [1, 1, 1, 1, 1, 3]
    assert len(set(contents("f*.png"))) == len(extras)
    for i in (2, 3, 4, 5):  # A written camera is a views file.
        report(*flags, "--views", f"f{i}.json", "-o", "again.png")
        assert contents("again.png") == contents(f"f{i}.png")


def test_written_camera_does_not_replace_the_views_file(batch):
    assert "inputs" in refusal(*batch, "--frames", "0", "--write-cameras", "-o", "views.png")


def test_all_cameras(scene):
    assert len(report("render", scene, *EXACT, "--all-cameras", "-o", "c%d.png")["outputs"]) == 2
    report("render", scene, *EXACT, "--camera", "side", "-o", "side.png")
    assert contents("side.png") == contents("c1.png")


def test_turntable_circles_the_model_and_keeps_it_in_view():
    flags = ["--turntable", "4", "--transparent", "--write-cameras", "-o", "t%d.png"]
    report("render", cube().save("cube.glb"), *EXACT, *flags)
    places = np.array([json.loads(text)["views"][0]["position"] for text in contents("t*.json")])
    assert places.mean(0)[[0, 2]] == pytest.approx([0, 0], abs=1e-9)
    for i in range(4):
        alpha = pixels(f"t{i}.png")[..., 3]
        assert alpha.mean() > 0.15 and alpha[1:-1, 1:-1].sum() == pytest.approx(alpha.sum())


def test_walkthrough_follows_the_animated_camera():
    model = room()
    model.move(model.camera("walker", (0, 1, 1)), 0.25, (0, 1, 1), (1, 1, 1))
    flags = ["--walkthrough", "--write-cameras", "-o", "w%02d.png"]
    report("render", model.save("walk.glb"), *EXACT, *flags)
    x = [json.loads(text)["views"][0]["position"][0] for text in contents("w*.json")]
    assert len(x) > 4 and x[0] == 0 and x[-1] > 0.8 and np.all(np.diff(x) > 0)
