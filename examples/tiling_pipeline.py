"""Run a tiling kernel and a core kernel of your own, from the sources in examples/tiling."""

from pathlib import Path

import numpy as np

import pyacl_gather as pg

sources = Path(__file__).parent / "tiling"
module = pg.compile(sources / "scale_tiler.aicpu", sources / "scale_kernel.asc")
tiler, kernel = module.kernel("tile_scale", args="ScaleArgs"), module.kernel("scale")

values = np.arange(1, 10_001, dtype=np.float32)
x, blocks = pg.asarray(values), 8

for tiling in ("aicpu", "host"):
    with pg.TilingPipeline(tiling) as pipe:
        for length in (10, 9_999):
            y = pg.zeros(x.shape)
            on_device = pg.asarray([length], np.int32, stream=pipe.core_stream)
            pipe.submit(
                tiler,
                {"tiling": pg.TILING, "length": on_device, "capacity": x.size, "blocks": blocks},
                kernel,
                *(x, y, 0.5, pg.TILING),
                struct=module.struct("ScaleTiling"),
                blocks=blocks,
            )
            print(f"{tiling}: {length} elements on {pipe.last_tiling()['cores']} of {blocks} cores")
            assert np.array_equal(y.numpy(), np.where(values <= length, values / 2, 0))
