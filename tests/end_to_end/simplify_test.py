"""The exports, and the guarantee that they let anyone check."""

import json
import struct
from pathlib import Path

import numpy as np
import pytest
from programs import FEW_RAYS, SMALL, report

pytestmark = pytest.mark.usefixtures("server")
PROPERTIES = ("x", "y", "z", "nx", "ny", "nz", "radius", "fitted_radius", "tolerance")


def read_ply(path):
    header, body = Path(path).read_bytes().split(b"end_header\n", 1)
    assert b"format binary_little_endian 1.0" in header
    types = {"float": "<f4", "uchar": "u1", "uint": "<u4", "int": "<i4"}
    lines = [line.split() for line in header.decode().splitlines()]
    return np.frombuffer(body, [(w[2], types[w[1]]) for w in lines if w[0] == "property"])


def read_rays(path):
    return np.genfromtxt(path, delimiter=",", names=True, dtype=None, encoding="ascii")


def broken_rays(splats, rays):
    """By brute force, in double precision: rays that end elsewhere on the splats."""
    centres = np.stack([splats[c] for c in "xyz"], 1).astype(float)
    normals = np.stack([splats["n" + c] for c in "xyz"], 1).astype(float)
    broken = 0
    for ox, oy, oz, dx, dy, dz, end, kind in rays:
        offsets, direction = centres - (ox, oy, oz), np.array((dx, dy, dz))
        cosines = normals @ direction
        t = (offsets * normals).sum(1) / np.where(cosines < 0, cosines, np.nan)
        inside = np.linalg.norm(t[:, None] * direction - offsets, axis=1) <= splats["radius"]
        hits = np.flatnonzero(inside & (t > 0))
        if not len(hits):
            broken += kind != "shadow" and np.isfinite(end)
            continue
        first = hits[t[hits].argmin()]
        same = abs(t[first] - end) * max(-cosines[first], 0.2) <= splats["tolerance"][first]
        broken += not (same or (kind == "shadow" and t[first] > end))
    return broken


def simplify(scene, *flags):
    exports = ["-o", "splats.ply", "--export-rays", "rays.csv"]
    result = report("simplify", scene, *FEW_RAYS, "--shape", "disc", *exports, *flags)
    return result, read_ply("splats.ply"), read_rays("rays.csv")


def test_exports_satisfy_the_guarantee(scene):
    result, splats, rays = simplify(scene)
    assert splats.dtype.names[:9] == PROPERTIES
    assert rays.dtype.names == ("ox", "oy", "oz", "dx", "dy", "dz", "t", "kind")
    assert (len(splats), len(rays)) == (result["splats"], result["rays"])
    assert set(rays["kind"]) == {"camera", "bounce", "shadow"}
    assert np.all(splats["tolerance"] <= 0.15 * splats["fitted_radius"] + 1e-4)
    assert result["first_rays"] == {"blocked": 0, "passed": 0}
    assert broken_rays(splats, rays) == 0


def test_unadjusted_splats_break_it(scene):
    result, splats, rays = simplify(scene, "--no-adjust")
    assert result["first_rays"]["blocked"] > 0
    assert broken_rays(splats, rays) > 0


def test_mesh_is_a_scene(scene):
    result = report("simplify", scene, *FEW_RAYS, "--export-mesh", "splats.glb")
    data = Path("splats.glb").read_bytes()
    document = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
    assert "COLOR_0" in document["meshes"][0]["primitives"][0]["attributes"]
    assert report("inspect", "splats.glb")["triangles"] >= result["splats"]


def test_render_shares_what_simplify_built(scene):
    Path("views.csv").write_text("x,y,z,target_x,target_y,target_z\n1,1,1,0,1,0\n")
    job = [scene, *FEW_RAYS, "--views", "views.csv"]
    built = report("simplify", *job)
    assert not built["cached"] and built["bytes"] > 0 and built["seconds"] > 0
    assert set(built["unseen_rays"]) == {"blocked", "passed"}
    rendered = report("render", *job, *SMALL, "-o", "a.png")
    assert (rendered["job"], rendered["cached"]) == (built["job"], True)
    assert report("simplify", "--job", built["job"])["cached"]
    assert report("simplify", scene, *FEW_RAYS)["job"] != built["job"]
