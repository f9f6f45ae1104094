// Who asked for a piece of work or an object.
#pragma once

#include <optional>
#include <vector>

#include "check/host_calls.h"
#include "pyacl_emulator.h"

namespace emu::check {

struct NamedMemory {
  std::string name;
  const void* address;
  size_t bytes;
};

struct Origin {
  const Line* line() const;
  // " at main.cpp:12", or nothing.
  std::string at() const;
  // Equal for calls from one place. Cheaper than the line.
  std::string key() const;

  HostFrames frames{};
  bool is_launch = false;
  bool is_from_binding = false;
  bool is_from_torch = false;
  // What the binding has said.
  bool is_tracked = false;
  mutable std::optional<const Line*> known_line;
  size_t item_size = 0;
  bool passes_through_host = false;
  std::vector<pyaclEmuRange> views;

  std::vector<NamedMemory> arguments;
};

// What is known about the calls that this thread makes just now.
struct Caller {
  const Line* line = nullptr;
  const Line* ctypes_line = nullptr;
  size_t item_size = 0;
  uint32_t modes = 0;
  std::vector<pyaclEmuRange> views;
  std::vector<NamedMemory> arguments;
};

Caller& this_caller();
void set_binding(const void* address_in_it);
// Starts each call, and finds its Python line if it comes through ctypes. That takes the GIL, so
// hold no lock.
void begin_call();
Origin current_origin();

}  // namespace emu::check
