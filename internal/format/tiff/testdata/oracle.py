"""Write TIFF files with tifffile, and what tifffile reads from each as float64.

oracle.py OUT           a file for every encoding
oracle.py OUT FILE...   only the values of existing files, numbered from 0
"""

import itertools
import sys
from pathlib import Path
from typing import Any

import numpy as np
import tifffile


def write_values(source: Path, target: Path) -> None:
    tifffile.imread(source).astype("<f8").tofile(target)


def write_encodings(out: Path) -> None:
    rng = np.random.default_rng(1)
    smooth = np.cumsum(rng.normal(0, 30, (70, 150)), axis=1)
    smooth[20:45] = -1
    layouts: list[dict[str, Any]] = [{}, {"rowsperstrip": 9, "bigtiff": True}, {"tile": (32, 48)}]
    codecs = [
        (None, None),
        ("lzw", None),
        ("lzw", True),
        ("zlib", True),
        ("zstd", None),
        ("packbits", None),
    ]
    kinds = ["f4", "f8", "u1", "i2", "u2", "i4", "u4", "i8"]
    for n, (kind, order, (codec, predictor)) in enumerate(itertools.product(kinds, "<>", codecs)):
        data = (smooth if kind[0] == "f" else smooth.astype("i8")).astype(kind)
        for m, layout in enumerate(layouts):
            path = out / f"{kind}-{codec}-{n}-{m}.tif"
            options: dict[str, Any] = {
                "byteorder": order,
                "compression": codec,
                "predictor": kind != "i8" and predictor,
            }
            tifffile.imwrite(path, data, **options, **layout)
            data.astype("<f8").tofile(path.with_suffix(".f8"))
    tifffile.imwrite(out / "bits.tif", smooth > 0)
    write_values(out / "bits.tif", out / "bits.f8")

    # tifffile will not write predictor 2 on floats, so integers are relabelled.
    path, floats = out / "float-predictor-2.tif", smooth.astype("f4")
    tifffile.imwrite(path, floats.view("i4"), compression="lzw", predictor=2, tile=(1024, 1024))
    with tifffile.TiffFile(path, mode="r+") as file:
        file.pages.first.tags["SampleFormat"].overwrite(3)
    floats.astype("<f8").tofile(path.with_suffix(".f8"))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for index, name in enumerate(sys.argv[2:]):
        write_values(Path(name), folder / f"{index}.f8")
    if len(sys.argv) == 2:
        write_encodings(folder)
