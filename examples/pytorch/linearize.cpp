// A PyTorch extension that calls the generated API of linearize_cache_indices_from_row_idx.
#include <torch/library.h>

#include "npu_cpp_extension.h"

at::Tensor linearize(const at::Tensor& cumsum, const at::Tensor& tables, const at::Tensor& rows) {
  at::Tensor indices = at::empty(rows.sizes(), rows.options());
  // torch_npu's macro runs both stages, and finds them through ASCEND_CUSTOM_OPP_PATH.
  EXEC_NPU_CMD_EXT(aclnnLinearizeCacheIndicesFromRowIdx, cumsum, tables, rows, indices);
  return indices;
}

TORCH_LIBRARY(cache_cpp, library) {
  library.def("linearize(Tensor cumsum, Tensor tables, Tensor rows) -> Tensor");
}

TORCH_LIBRARY_IMPL(cache_cpp, PrivateUse1, library) { library.impl("linearize", linearize); }
