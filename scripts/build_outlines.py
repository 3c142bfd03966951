"""Make the map's outlines from `countries-10m.json` of the npm package world-atlas 2.0.2.

python -m scripts.build_outlines countries-10m.json
"""

import json
import sys
from pathlib import Path

import numpy as np

from gui.charts.world import OUTLINES, STEPS_PER_DEGREE


def main() -> None:
    topology = json.loads(Path(sys.argv[1]).read_bytes())
    scale, offset = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + offset for arc in topology["arcs"]]
    rings = []
    for country in topology["objects"]["countries"]["geometries"]:
        for shape in country["arcs"] if country["type"] == "MultiPolygon" else [country["arcs"]]:
            ring = np.concatenate([arcs[n] if n >= 0 else arcs[~n][::-1] for n in shape[0]])
            if ring[:, 1].max() > -60:
                ring[:, 0] = np.unwrap(ring[:, 0], period=360)
                ring[:, 0] -= 360 * np.round(ring[:, 0].mean() / 360)
                rings.append(np.rint(ring * STEPS_PER_DEGREE).astype(np.int32))
    moves = np.diff(np.concatenate(rings), axis=0, prepend=np.zeros((1, 2), np.int32))
    np.savez_compressed(OUTLINES, moves=moves, lengths=[len(ring) for ring in rings])


if __name__ == "__main__":
    main()
