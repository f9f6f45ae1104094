// The shipped tiling kernels as host functions, under the names of their launchers.
#include "tilers.aicpu"

int32_t launch_abs_tiler(AbsArgs args, void*) { return tile_abs(&args); }
int32_t launch_rows_tiler(RowsArgs args, void*) { return tile_rows(&args); }
int32_t launch_swiglu_tiler(SwigluArgs args, void*) { return tile_swiglu(&args); }
