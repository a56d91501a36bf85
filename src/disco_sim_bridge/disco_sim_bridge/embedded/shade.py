"""The colour of each pixel, once its solid and depth are known. All in the camera's frame."""

import numpy as np

from disco_core.geometry import Array
from disco_sim_bridge.embedded.looks import GLOSS, GLOW, REPEATS_PER_METRE, TEXTURE, TEXTURE_SIZE
from disco_sim_bridge.embedded.raster import F, kernel
from disco_sim_bridge.embedded.solids import Form

# Rows of the buffer that holds one line of pixels between the passes.
_NX, _NY, _NZ, _RED, _GREEN, _BLUE, _GLOSS, _GLOW = range(8)


@kernel
def _surface(
    line: Array, solids: Array, to_unit: Array, camera: Array, patterns: Array,
    xs: Array, y: float, depth: Array, seen: Array,
) -> None:  # fmt: skip
    """Normals and materials along one row."""
    for c in range(len(xs)):
        index = seen[c]
        if index < 0:
            line[:, c] = F(0.5)
            continue
        solid, z = solids[index], depth[c]
        px, py = xs[c] * z, y * z
        u = (
            to_unit[index, 0, 0] * px
            + to_unit[index, 0, 1] * py
            + to_unit[index, 0, 2] * z
            + to_unit[index, 0, 3]
        )
        v = (
            to_unit[index, 1, 0] * px
            + to_unit[index, 1, 1] * py
            + to_unit[index, 1, 2] * z
            + to_unit[index, 1, 3]
        )
        w = (
            to_unit[index, 2, 0] * px
            + to_unit[index, 2, 1] * py
            + to_unit[index, 2, 2] * z
            + to_unit[index, 2, 3]
        )
        if solid.form == Form.BOX.value:
            most = max(abs(u), abs(v), abs(w))
            u, v, w = F(abs(u) == most), F(abs(v) == most), F(abs(w) == most)
        elif solid.form != Form.BALL.value:
            slope = (solid.radii[1] - solid.radii[0]) * F(0.5)
            if abs(w) > F(0.998):
                u, v = F(0), F(0)
            else:
                w = -slope * (solid.radii[0] + slope + slope * w)
        nx = to_unit[index, 0, 0] * u + to_unit[index, 1, 0] * v + to_unit[index, 2, 0] * w
        ny = to_unit[index, 0, 1] * u + to_unit[index, 1, 1] * v + to_unit[index, 2, 1] * w
        nz = to_unit[index, 0, 2] * u + to_unit[index, 1, 2] * v + to_unit[index, 2, 2] * w
        line[_NX, c], line[_NY, c], line[_NZ, c] = nx, ny, nz

        # The texture is laid along whichever of the room's planes the surface faces most.
        wx = camera[0, 0] * px + camera[0, 1] * py + camera[0, 2] * z + camera[0, 3] - solid.anchor[0]
        wy = camera[1, 0] * px + camera[1, 1] * py + camera[1, 2] * z + camera[1, 3] - solid.anchor[1]
        wz = camera[2, 0] * px + camera[2, 1] * py + camera[2, 2] * z + camera[2, 3] - solid.anchor[2]
        up = camera[2, 0] * nx + camera[2, 1] * ny + camera[2, 2] * nz
        across, down = (wx, wy) if F(2) * up * up > nx * nx + ny * ny + nz * nz else (wx + wy, wz)
        texels = solid.material[REPEATS_PER_METRE] * F(TEXTURE_SIZE)
        row, column = np.int32(down * texels + F(65536)), np.int32(across * texels + F(65536))
        mix = patterns[
            np.int32(solid.material[TEXTURE]), row & (TEXTURE_SIZE - 1), column & (TEXTURE_SIZE - 1)
        ]
        mix = F(0.35) + (mix - F(0.35)) * min(F(1), F(450) / (texels * z))  # fade what would only shimmer
        for channel in range(3):
            first = solid.material[channel]
            line[_RED + channel, c] = first + (solid.material[3 + channel] - first) * mix
        line[_GLOSS, c], line[_GLOW, c] = solid.material[GLOSS], solid.material[GLOW]


@kernel
def _light(line: Array, lights: Array, up: Array, xs: Array, y: float, depth: Array, shadow: Array) -> None:
    """Turns the line's material colours into lit ones. `lights` is the ceiling light, then a lamp."""
    cx, cy, cz, red, green, blue = lights[0], lights[1], lights[2], lights[3], lights[4], lights[5]
    strength, ambient, mx, my, mz, lamp = lights[6], lights[7], lights[8], lights[9], lights[10], lights[11]
    ux, uy, uz = up[0], up[1], up[2]
    nxs, nys, nzs, glosses, glows = line[_NX], line[_NY], line[_NZ], line[_GLOSS], line[_GLOW]
    for c in range(len(xs)):
        z = depth[c]
        px, py, nx, ny, nz = xs[c] * z, y * z, nxs[c], nys[c], nzs[c]
        scale = F(1) / np.sqrt(nx * nx + ny * ny + nz * nz + F(1e-12))
        scale = -scale if nx * px + ny * py + nz * z > F(0) else scale
        nx, ny, nz = nx * scale, ny * scale, nz * scale
        lx, ly, lz = cx - px, cy - py, cz - z
        away = lx * lx + ly * ly + lz * lz
        to_light, to_eye = F(1) / np.sqrt(away), F(1) / np.sqrt(px * px + py * py + z * z)
        facing, frontal = (nx * lx + ny * ly + nz * lz) * to_light, -(nx * px + ny * py + nz * z) * to_eye
        level = ambient * (F(0.8) + F(0.12) * (nx * ux + ny * uy + nz * uz) + F(0.25) * frontal)
        level += strength * max(facing, F(0)) / (F(1) + F(0.09) * away)
        level += lamp / (F(0.5) + F(3) * ((mx - px) ** 2 + (my - py) ** 2 + (mz - z) ** 2))
        level *= F(1) - min(max(z - shadow[c], F(0)) * F(5), F(0.3))
        mirrored = max(F(2) * facing * frontal + (lx * px + ly * py + lz * z) * to_light * to_eye, F(0))
        mirrored *= mirrored
        mirrored *= mirrored
        mirrored *= mirrored
        nxs[c] = level + (F(1.1) - level) * glows[c]
        nys[c] = F(0.4) * glosses[c] * mirrored * mirrored
    for channel, tint in enumerate((red, green, blue)):
        colours = line[_RED + channel]
        for c in range(len(xs)):
            colours[c] = (colours[c] * nxs[c] + nys[c]) * tint


@kernel
def shade(
    solids: Array, to_unit: Array, camera: Array, focal: float, depth: Array, seen: Array, shadow: Array,
    patterns: Array, lights: Array, gain: float, noise: Array,
) -> Array:  # fmt: skip
    """`shadow` is the blurred depth: what lies behind its neighbours is darker."""
    height, width = depth.shape
    image = np.empty((height, width, 3), np.uint8)
    xs = ((np.arange(width) + 0.5 - width / 2) / focal).astype(F)
    line = np.empty((8, width), F)
    for row in range(height):
        y = F((row + 0.5 - height / 2) / focal)
        _surface(line, solids, to_unit, camera, patterns, xs, y, depth[row], seen[row])
        _light(line, lights, camera[2], xs, y, depth[row], shadow[row])
        for channel in range(3):
            colours, grain, out = line[_RED + channel], noise[row, channel], image[row]
            for c in range(width):
                out[c, channel] = np.int32(min(max(colours[c] * gain + grain[c], F(0)), F(255)))
    return image
