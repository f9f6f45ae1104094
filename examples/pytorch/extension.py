"""Build linearize.cpp and call it. ASCEND_CUSTOM_OPP_PATH must name the operator's package."""

from pathlib import Path

import torch
import torch_npu
from torch.utils import cpp_extension

wheel = Path(torch_npu.__file__).parent
plugin = wheel / "include/third_party/op-plugin"
folders = [wheel / "include", plugin, plugin / "op_plugin/include"]
cpp_extension.load(
    "cache_cpp",
    [str(Path(__file__).with_name("linearize.cpp"))],
    extra_include_paths=[str(each) for each in folders],
    extra_cflags=["-DCURRENT_VERSION=V2R13"],  # torch_npu's headers must be told torch's release.
    extra_ldflags=[f"-L{wheel / 'lib'}", "-ltorch_npu"],
    is_python_module=False,
)

cumsum, tables, rows = (torch.tensor(each).npu() for each in ([0, 4, 9], [1, 0, 1], [3, 2, -1]))
print(torch.ops.cache_cpp.linearize(cumsum, tables, rows).tolist())
