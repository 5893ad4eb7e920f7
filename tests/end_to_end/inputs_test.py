"""Images as other programs write them, and the flags that override what a scene says."""

import json
from pathlib import Path

import numpy as np
import OpenImageIO
import pytest
from gltf import cube
from programs import EXACT, pixels, refusal, report

pytestmark = pytest.mark.usefixtures("server")
FACING = ("--look-from", "0,0,3", "--look-at", "0,0,0")
ACES_CG = (0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767)


def write_exr(*parts, chromaticities=None):
    """Each part maps the names of its channels to their values."""
    specs = []
    for channels in parts:
        spec = OpenImageIO.ImageSpec(4, 2, len(channels), "float")
        spec.channelnames = tuple(channels)
        if chromaticities:
            spec.attribute("chromaticities", "float[8]", chromaticities)
        specs.append(spec)
    file = OpenImageIO.ImageOutput.create("sky.exr")
    assert file.open("sky.exr", tuple(specs))
    for i, channels in enumerate(parts):
        assert i == 0 or file.open("sky.exr", specs[i], "AppendSubimage")
        assert file.write_image(np.tile(np.float32(list(channels.values())), (2, 4, 1)))
    file.close()


def sky():
    report("render", cube().save("a.glb"), *EXACT, *FACING, "--environment=sky.exr", "-o", "a.exr")
    return pixels("a.exr")[0, 0, :3]


def layer(name, values):
    return {f"{name}.{channel}": value for channel, value in zip("RGB", values, strict=True)}


@pytest.mark.parametrize(
    "parts",
    [
        [layer("View.AO", (1, 1, 1)) | layer("View.Combined", (3, 2, 1))],
        [{"View.Depth.Z": 9}, layer("View.AO", (1, 1, 1)), layer("View.Combined", (3, 2, 1))],
        [{"A": 1, "blue": 1, "green": 2, "red": 3}],
    ],
)
def test_environment_is_the_finished_picture(parts):
    write_exr(*parts)
    assert sky() == pytest.approx((3, 2, 1), rel=1e-3)


def test_environment_in_other_primaries():
    write_exr({"R": 0.6, "G": 0.3, "B": 0.1}, chromaticities=ACES_CG)
    assert sky() == pytest.approx((0.828, 0.263, 0.062), abs=2e-3)


def test_webp_colour_is_not_multiplied_by_alpha():
    spec = OpenImageIO.ImageSpec(2, 2, 4, "uint8")
    spec.attribute("oiio:UnassociatedAlpha", 1)
    spec.attribute("compression", "webp:100")
    file = OpenImageIO.ImageOutput.create("a.webp")
    assert file.open("a.webp", spec)
    assert file.write_image(np.tile(np.uint8([255, 255, 255, 64]), (2, 2, 1)))
    file.close()
    Path("a.mtl").write_text("newmtl m\nKd 0\nmap_Ke a.webp\n")
    Path("a.obj").write_text(
        "mtllib a.mtl\nusemtl m\nv -9 -9 0\nv 9 -9 0\nv 0 9 0\nvt 0 0\nf 1/1 2/1 3/1\n"
    )
    report("render", "a.obj", *EXACT, *FACING, "--environment", "0,0,0", "-o", "a.exr")
    assert pixels("a.exr")[16, 24, :3] == pytest.approx(1, abs=0.03)


def test_light_scale_overrides_blenders_units():
    scene = cube()
    scene.document["asset"]["generator"] = "Khronos glTF Blender I/O v4.2.57"
    sun = {"type": "directional", "intensity": 683}
    scene.document["extensions"] = {"KHR_lights_punctual": {"lights": [sun]}}
    scene.add("nodes", extensions={"KHR_lights_punctual": {"light": 0}})
    command = ("render", scene.save("a.glb"), *EXACT, *FACING)
    stock = report(*command, "-o", "stock.exr")
    scaled = report(*command, "--light-scale", "1", "-o", "scaled.exr")
    assert "--light-scale" in stock["warnings"][0] and not scaled["warnings"]
    assert stock["job"] != scaled["job"]
    ratio = pixels("scaled.exr")[16, 24, 0] / pixels("stock.exr")[16, 24, 0]
    assert ratio == pytest.approx(683, rel=1e-3)
    assert "--light-scale" in refusal(*command, "--light-scale", "-1", "-o", "a.exr")


def test_zeros_override_the_scenes_camera():
    def field(number, payload):
        return bytes([number << 3 | 2, len(payload)]) + payload

    def real(number, value):
        return bytes([number << 3 | 5]) + np.float32(value).tobytes()

    position = field(3, b"\x19" + np.float64(3).tobytes())  # Its z.
    camera = position + real(9, 0.25) + real(10, 0.5) + real(11, 0.125)
    triangle = field(2, np.float32([0, 0, 0, 1, 0, 0, 0, 1, 0]).tobytes())
    Path("a.splatscene").write_bytes(field(3, triangle) + field(6, camera))

    def view(*flags):
        report("render", "a.splatscene", *EXACT, "--write-cameras", *flags, "-o", "a.exr")
        (seen,) = json.loads(Path("a.json").read_text())["views"]
        return seen.get("shift"), seen.get("aperture_radius")

    assert view() == ([0.25, 0.5], 0.125)
    assert view("--shift", "0,0") == (None, 0.125)
    assert view("--shift", "0,1", "--aperture", "0") == ([0, 1], None)
