#include "project/executor/table.h"

#include <dlfcn.h>

#include <algorithm>

#include "device/handles.h"
#include "device/settings.h"
#include "project/executor/library_files.h"

namespace emu::project {
namespace {

using pyacl::op::Library;

// The name that AddConfig takes for a chip.
std::string config_name(const Chip& emulated) {
  const auto is = [&](const char* start) { return emulated.name.rfind(start, 0) == 0; };
  switch (emulated.arch) {
    case Arch::k910:
      return "ascend910";
    case Arch::k310P:
      return "ascend310p";
    case Arch::k310B:
      return "ascend310b";
    case Arch::kA2:
      return is("Ascend910_93") ? "ascend910_93" : "ascend910b";
    case Arch::k950:
      break;
  }
  return is("Ascend350") ? "ascend350" : "ascend950";
}

size_t kernel_tensor_count(const Definition& definition) {
  const auto sets_shape = [](const Parameter& output) { return output.shape_depends_on_compute; };
  return definition.inputs.size() + definition.outputs.size() +
         std::any_of(definition.outputs.begin(), definition.outputs.end(), sets_shape);
}

}  // namespace

Table& Table::of(const pyacl::op::Operator& op) {
  struct Tables {
    std::mutex mutex;
    std::map<const void*, Table> by_operator;
  };
  Tables& tables = immortal<Tables>();
  std::unique_lock lock(tables.mutex);
  if (const auto found = tables.by_operator.find(&op); found != tables.by_operator.end()) {
    return found->second;
  }
  lock.unlock();
  Dl_info library{};
  const bool is_named = dladdr(&op, &library) && library.dli_fname;
  require_stamp(op.abi, is_named ? library.dli_fname : "the operator's API library");
  // No other library may ever take this address.
  if (is_named) dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  lock.lock();
  return tables.by_operator.try_emplace(&op, op).first->second;
}

Table::Table(const pyacl::op::Operator& op) : op_(op) {
  for (const Library* row = op.libraries; row && row->kind != Library::kEnd; ++row) {
    rows_.push_back({row->kind, row->chip, row->column, row->text, row});
  }
}

void Table::add(Library::Kind kind, const std::string& chip, int column, const std::string& path) {
  const std::lock_guard lock(mutex_);
  for (const Row& row : rows_) {
    if (row.kind != kind || row.chip != chip) continue;
    if (row.column == column && row.text == path) return;
    if (kind != Library::kHost) continue;
    fail(ACLNN_ERR_PARAM_INVALID, op_.type, " has the host library ", row.text, " for ", chip,
         " already, so ", path, " needs an API library of its own");
  }
  Row row{kind, chip, column, path};
  kind == Library::kHost ? load_host(row) : load_kernels(row);
  rows_.push_back(std::move(row));
}

const std::string& Table::file_of(Row& row) const {
  const bool is_unpacked = row.packaged && row.packaged->content && !row.file.empty();
  if (!is_unpacked) row.file = row.packaged ? package_file(op_, *row.packaged) : row.text;
  require_loadable(row.file);
  return row.file;
}

void Table::load_host(Row& row) const {
  const HostLibrary& library = load_host_library(file_of(row));
  std::vector<Definition> definitions;
  try {
    definitions = read_definitions(library.handle, row.chip);
  } catch (const Error& error) {
    fail(ACLNN_ERR_INNER_OP_FILE_INVALID, row.file, ": ", error.text);
  }
  for (Definition& definition : definitions) {
    if (definition.type != op_.type) continue;
    row.host.reset(new HostSide{library, std::move(definition)});
    return;
  }
  fail(ACLNN_ERR_INNER_OP_FILE_INVALID, row.file, " does not define ", op_.type,
       ". Build the package again");
}

void Table::load_kernels(Row& row) const {
  void* handle = dlopen(file_of(row).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle) fail(ACLNN_ERR_INNER_OP_FILE_INVALID, "cannot load kernels: ", dlerror());
  const void* symbol = dlsym(handle, pyacl::op::kKernelLibrarySymbol);
  if (!symbol) {
    fail(ACLNN_ERR_INNER_OP_FILE_INVALID, row.file, " is no operator's kernel library");
  }
  const auto* kernels = static_cast<const pyacl::op::KernelLibrary*>(symbol);
  require_stamp(kernels->abi, row.file);
  row.kernels = kernels;
}

void Table::refuse_chip(const std::vector<std::string>& named) const {
  std::string list;
  for (const std::string& name : named) list += (list.empty() ? "" : ", ") + name;
  fail(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, op_.type, " is built for ",
       list.empty() ? "no chip" : list, ", but the device is ", chip().name, ". Name \"",
       config_name(chip()),
       "\" in AddConfig and build it for that chip, or choose another with PYACL_GATHER_SOC");
}

const HostSide& Table::host() {
  const std::string wanted = config_name(chip());
  const std::lock_guard lock(mutex_);
  std::vector<std::string> others;
  for (Row& row : rows_) {
    if (row.kind != Library::kHost) continue;
    if (row.chip != wanted) {
      others.push_back(row.chip);
      continue;
    }
    if (!row.host) load_host(row);
    if (row.host->definition.chip != wanted) refuse_chip(row.host->definition.chips);
    return *row.host;
  }
  refuse_chip(others);
}

const pyacl::op::KernelEntry& Table::kernel(const Definition& definition, size_t column,
                                            uint64_t key) {
  const std::lock_guard lock(mutex_);
  std::string keys;
  for (Row& row : rows_) {
    if (row.kind == Library::kHost || row.chip != definition.chip) continue;
    if (row.column >= 0 && row.column != static_cast<int>(column)) continue;
    if (row.kind == Library::kNoKernels) {
      fail(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, "the kernel of ", op_.type,
           " was left out: ", row.text);
    }
    if (!row.kernels) load_kernels(row);
    if (row.kernels->tensor_count != kernel_tensor_count(definition)) {
      fail(ACLNN_ERR_INNER_OP_FILE_INVALID, row.file, " has the kernels of another definition of ",
           op_.type, ". Build the package again");
    }
    const auto *first = row.kernels->entries, *end = first + row.kernels->entry_count;
    const auto* found = std::find_if(first, end, [&](const auto& one) { return one.key == key; });
    if (found != end) return *found;
    for (; first != end && keys.size() < 200; ++first) keys += concat(", ", first->key);
  }
  // _opproject/table.py reads the first sentence.
  fail(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, op_.type, " has no kernel for column ", column,
       " and tiling key ", key, " on ", definition.chip,
       keys.empty() ? "" : ". It has keys such as" + keys.substr(1),
       ". The key that tiling sets must be in the kernel's TILING_KEY_IS or ASCENDC_TPL_SEL");
}

}  // namespace emu::project
