"""tiling/platform/platform_ascendc.h, from plain host C++."""

import pytest
from support import run, run_cli

PROGRAM = r"""
#include <cstdio>

#include "tiling/platform/platform_ascendc.h"

int main(int, char** argv) {
  using namespace platform_ascendc;
  const PlatformAscendC* platform = PlatformAscendCManager::GetInstance(argv[1]);
  if (!platform) return 3;
  uint64_t ub = 0;
  platform->GetCoreMemSize(CoreMemType::UB, ub);
  std::printf("%u %u %u %lu", platform->GetCoreNumAiv(), platform->GetCoreNumAic(),
              platform->GetCoreNum(), ub);
}
"""


@pytest.mark.emulator
def test_platform_gives_the_figures_of_the_emulated_or_named_chip(tmp_path):
    source, program = tmp_path / "main.cpp", tmp_path / "main"
    source.write_text(PROGRAM)
    run_cli("cc", source, "-o", program)

    assert run([program], PYACL_GATHER_SOC=None).stdout == "56 28 56 253952"
    assert run([program], PYACL_GATHER_SOC="Ascend910B4").stdout == "40 20 40 196352"
    assert run([program, "Ascend310P3"]).stdout == "8 8 8 262144"  # Not separate cores.
    run([program, "Pentium"], status=3)
