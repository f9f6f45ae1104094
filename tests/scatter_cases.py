"""Random arguments for the scatters."""

from views import values

SCATTERS = ["scatter", "scatter_add", "index_add"]


def scatter_case(name, shape, dtype, rng):
    dim = int(rng.integers(len(shape)))
    if name == "index_add":
        sizes = [rng.integers(8)]
        src_shape = (*shape[:dim], *sizes, *shape[dim + 1 :])
    else:
        sizes = [rng.integers(1, size + 1) for size in shape]
        src_shape = [size + rng.integers(2) for size in sizes]
    index = rng.integers(shape[dim], size=sizes)
    if name == "scatter":  # Which of two values for one place wins is not defined.
        index = (
            rng.random((*sizes[:dim], shape[dim], *sizes[dim + 1 :]))
            .argsort(dim)
            .take(range(sizes[dim]), dim)
        )
    special = dtype.kind in "iu" or name == "scatter"
    return values(shape, dtype, rng, special), dim, index, values(src_shape, dtype, rng, special)
