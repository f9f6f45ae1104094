// The host and kernel libraries of each generated operator. They are loaded when first needed.
#pragma once

#include <mutex>

#include "project/definition/definition.h"
#include "project/host/host.h"
#include "pyacl/op/executor.h"
#include "pyacl/op/kernel_entry.h"

namespace emu::project {

struct HostSide {
  const HostLibrary& library;
  Definition definition;
};

// Any thread may use it. What it returns lasts for ever.
class Table {
 public:
  // Throws for an API library of another ABI.
  static Table& of(const pyacl::op::Operator& op);

  explicit Table(const pyacl::op::Operator& op);

  void add(pyacl::op::Library::Kind kind, const std::string& chip, int column,
           const std::string& path);

  // Both are for the chip that is emulated, and throw if the table has none.
  const HostSide& host();
  const pyacl::op::KernelEntry& kernel(const Definition& definition, size_t column, uint64_t key);

 private:
  struct Row {
    pyacl::op::Library::Kind kind;
    std::string chip;
    int column;
    std::string text;
    const pyacl::op::Library* packaged = nullptr;
    std::string file = {};
    std::unique_ptr<HostSide> host = nullptr;
    const pyacl::op::KernelLibrary* kernels = nullptr;
  };

  const std::string& file_of(Row& row) const;
  void load_host(Row& row) const;
  void load_kernels(Row& row) const;
  [[noreturn]] void refuse_chip(const std::vector<std::string>& named) const;

  const pyacl::op::Operator& op_;
  std::mutex mutex_;
  std::vector<Row> rows_;
};

}  // namespace emu::project
