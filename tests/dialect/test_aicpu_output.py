"""What AI CPU kernels print: its limit, and its way to the standard output on a device."""

import pytest
from support import run_python

import pyacl_gather as pg

pytestmark = pytest.mark.emulator

# Stands in for CANN's thread: it looks now and then, never flushes, and has no last look.
POLLED = """
#include <atomic>
#include <chrono>
#include <cstdio>
#include <thread>

extern "C" { [[gnu::used]] std::atomic<const char*> g_aicpuDumpConfig; }
struct Poller {
  std::atomic<bool> stop{false};
  std::thread thread{[this] {
    while (std::this_thread::sleep_for(std::chrono::milliseconds(60)), !stop) {
      if (const char* text = g_aicpuDumpConfig) fputs(text, stdout), g_aicpuDumpConfig = nullptr;
    }
  }};
  ~Poller() { stop = true, thread.join(); }
};
struct Args { bool until_copied; };

__global__ __aicpu__ uint32_t say(Args* args) {
  static Poller poller;
  g_aicpuDumpConfig = "tiled\\n";
  while (args->until_copied && g_aicpuDumpConfig) std::this_thread::yield();
  return 0;
}
"""


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_devices_text_is_neither_lost_at_exit_nor_held_in_a_buffer(kernel_cache, is_killed):
    result = run_python(
        f"""
        import os
        pg.compile_source({POLLED!r}, ".aicpu").kernel("say")({{"until_copied": {is_killed}}})
        if {is_killed}:
            pg.Device().synchronize()
            os._exit(0)
        """,
        PYACL_GATHER_CACHE=kernel_cache,
        PYTHONUNBUFFERED=None,
    )
    assert result.stdout == "tiled\n"


def test_the_print_buffer_is_never_emptied(runtime, capsys):
    source = """
        #include "aicpu_api.h"
        __global__ __aicpu__ uint32_t say(void*) {
          for (int i = 0; i < 400; ++i) AscendC::printf("%1024d", i);
          return 0;
        }
    """
    say = pg.compile_source(source, ".aicpu").kernel("say")
    for _ in range(4):
        say({})
    pg.Device().synchronize()
    text, note, _ = capsys.readouterr().out.split("\n")
    assert len(text) == 2**20
    assert "say filled its print buffer" in note
