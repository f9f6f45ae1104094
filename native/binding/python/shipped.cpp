// Launches of shipped kernels and pipelines that Python has checked and packed before, for arrays
// of the same shapes and dtypes.
#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "acl/acl_base.h"
#include "memory/region.h"
#include "python/kernel_arrays.h"

namespace pg::python {
namespace {

constexpr size_t kMostRecipes = 512;
constexpr size_t kMostOperands = 8;
constexpr size_t kMostResults = 2;

// The arguments of a call: (what, pipeline, stream or recipe, operands, *options).
class ShippedCall {
 public:
  ShippedCall(Arguments args, Py_ssize_t count) {
    if (args[1] != Py_None) pipeline = pointer_in<pg_handle>(args[1]);
    is_valid_ =
        add(reinterpret_cast<intptr_t>(args[0])) && add(reinterpret_cast<intptr_t>(pipeline));
    const size_t operands = PyTuple_Size(args[3]);
    is_valid_ = is_valid_ && operands <= kMostOperands;
    for (size_t i = 0; is_valid_ && i < operands; ++i) {
      is_valid_ = add_operand(PyTuple_GetItem(args[3], i), views[i]);
    }
    for (Py_ssize_t i = 4; is_valid_ && i < count; ++i) is_valid_ = add_option(args[i]);
    is_valid_ = is_valid_ && arrays.device() && add(id_of(arrays.device()));
  }

  bool is_valid() const { return is_valid_; }
  // All that the checks and the packed arguments depend on.
  std::string_view key() const {
    return {reinterpret_cast<const char*>(words_), size_ * sizeof *words_};
  }

  pg_handle pipeline = nullptr;
  KernelArrays arrays;
  const pg_view* views[kMostOperands] = {};  // The inputs, then the outputs.
  std::optional<int64_t> number;             // An operand that is an int. It is not in the key.

 private:
  enum Kind : int32_t { kNone = -1, kInteger = -2, kFalse = -3, kTrue = -4 };

  bool add(int64_t word) {
    if (size_ == std::size(words_)) return false;
    words_[size_++] = word;
    return true;
  }

  static std::optional<int64_t> integer_in(PyObject* value) {
    if (!PyLong_CheckExact(value)) return std::nullopt;
    int overflow = 0;
    const int64_t integer = PyLong_AsLongLongAndOverflow(value, &overflow);
    return overflow ? std::nullopt : std::optional(integer);
  }

  bool add_operand(PyObject* value, const pg_view*& view) {
    if (value == Py_None) return add(kNone);
    if (!(view = arrays.add(value))) return (number = integer_in(value)) && add(kInteger);
    return view->dtype != ACL_DT_UNDEFINED && add(view->rank << 32 | view->dtype) &&
           std::all_of(view->dims, view->dims + view->rank,
                       [&](int64_t size) { return add(size); });
  }

  bool add_option(PyObject* value) {
    if (value == Py_None) return add(kNone);
    if (PyBool_Check(value)) return add(value == Py_True ? kTrue : kFalse);
    const auto integer = integer_in(value);
    return integer && add(kInteger) && add(*integer);
  }

  int64_t words_[96];
  size_t size_ = 0;
  bool is_valid_;
};

struct PackedLaunch {
  // From (name, launcher, packed), which keeps the objects.
  bool read(PyObject* description) {
    PyObject *native, *bytes;
    if (!PyArg_ParseTuple(description, "OOS", &name, &native, &bytes)) return false;
    launcher = pointer_in<const pg_launcher*>(native);
    packed = PyBytes_AsString(bytes);
    return true;
  }

  PyObject* name = nullptr;
  const pg_launcher* launcher = nullptr;
  const char* packed = nullptr;
};

// The native form of what kernels/recipes.py remembers. It holds no array, stream or device memory.
struct Recipe {
  struct Result {
    PyObject *blank, *dtype;
  };

  bool read(PyObject* given) {
    description = Ref::to(given);
    PyObject *core, *listed, *index_rule, *tiling, *first;
    if (!PyArg_ParseTuple(given, "OnOpOO", &core, &inputs, &listed, &allows_in_place, &index_rule,
                          &tiling)) {
      return false;
    }
    for (Py_ssize_t i = 0; i < PyList_Size(listed); ++i) {
      Result& result = results.emplace_back();
      PyArg_ParseTuple(PyList_GetItem(listed, i), "OO", &result.blank, &result.dtype);
    }
    rule = pointer_in<const pg_index_rule*>(index_rule);
    if (PyErr_Occurred() || !kernel.read(core)) return false;
    return tiling == Py_None ||
           (PyArg_ParseTuple(tiling, "Onni(nL)", &first, &tiler_inputs, &tiling_bytes, &tag,
                             &number_offset, &most_number) &&
            tiler.read(first));
  }

  std::string key;
  Ref what, description;
  PackedLaunch kernel, tiler;
  Py_ssize_t inputs = 0, tiler_inputs = 0, tiling_bytes = 0, number_offset = 0;
  long long most_number = 0;
  int allows_in_place = 0, tag = 0;
  std::vector<Result> results;
  const pg_index_rule* rule = nullptr;
};

using Recipes = std::unordered_map<std::string_view, std::shared_ptr<const Recipe>>;
Recipes& recipes = *new Recipes;

// From the block's start, or as addresses where blocks may lie over each other.
std::pair<int64_t, int64_t> byte_range(const pg_view& view, bool as_addresses) {
  void* base = nullptr;
  if (as_addresses) pg_block_address(view.block, false, &base);
  const int64_t begin = reinterpret_cast<intptr_t>(base) + view.offset * view.item_size;
  return {begin, begin + dense_bytes(view)};
}

bool outputs_are_apart(const Recipe& recipe, const ShippedCall& call) {
  const bool may_alias = call.arrays.has_borrowed();
  for (size_t out = recipe.inputs; out < recipe.inputs + recipe.results.size(); ++out) {
    if (!call.views[out]) continue;
    for (size_t other = 0; other < out; ++other) {
      if (!call.views[other]) continue;
      if (!may_alias && call.views[other]->block != call.views[out]->block) continue;
      const auto a = byte_range(*call.views[out], may_alias);
      const auto b = byte_range(*call.views[other], may_alias);
      if (a.first < b.second && b.first < a.second && !(recipe.allows_in_place && a == b)) {
        return false;
      }
    }
  }
  return true;
}

pg_status submit_tiled(const Recipe& recipe, const ShippedCall& call, pg_handle stream,
                       const char* tiler_label, const char* label) {
  static const pg_view slot{};
  const pg_view *tiler_views[kMostOperands + 1] = {&slot}, *views[kMostOperands + 1];
  const auto split = call.views + recipe.tiler_inputs;
  std::copy(call.views, split, tiler_views + 1);
  *std::copy(split, call.views + recipe.inputs + recipe.results.size(), views) = &slot;
  char packed[PG_MOST_ARGUMENT_BYTES];
  std::memcpy(packed, recipe.tiler.packed, recipe.tiler.launcher->size);
  if (call.number) {
    const int64_t number = std::clamp<int64_t>(*call.number, 0, recipe.most_number);
    std::memcpy(packed + recipe.number_offset, &number, sizeof number);
  }
  return pg_pipeline_launch(call.pipeline, stream, recipe.tiling_bytes, false, recipe.tag,
                            recipe.tiler.launcher, packed, tiler_views, tiler_label,
                            recipe.kernel.launcher, recipe.kernel.packed, views, label);
}

PyObject* follow(const Recipe& recipe, ShippedCall& call, PyObject* stream, PyObject* operands) {
  PyObject* const device = call.arrays.device();
  Target target;
  if (!outputs_are_apart(recipe, call) || !target.resolve(stream, device)) return decline();
  const char* const label = label_for(recipe.kernel.name);
  const char* const tiler_label = label && call.pipeline ? label_for(recipe.tiler.name) : label;
  if (!tiler_label) return nullptr;

  const size_t count = recipe.results.size();
  std::optional<NewView> made[kMostResults];
  for (size_t i = 0; i < count; ++i) {
    const pg_view*& out = call.views[recipe.inputs + i];
    if (!out && !(out = made[i].emplace(recipe.results[i].blank).native())) return nullptr;
  }
  const int id = id_of(device);
  const Outcome outcome = call_core([&] {
    for (const auto& view : made) {
      if (!view || view->native()->block) continue;
      const pg_status status =
          pg_allocate_for(id, view->bytes(), target.handle(), &view->native()->block);
      if (status) return status;
    }
    if (call.pipeline) return submit_tiled(recipe, call, target.handle(), tiler_label, label);
    return pg_launch(recipe.kernel.launcher, id, recipe.kernel.packed, call.views, recipe.rule,
                     target.handle(), label, nullptr);
  });
  if (outcome != Outcome::kDone) return outcome == Outcome::kRaised ? nullptr : decline();

  Ref results[kMostResults];
  for (size_t i = 0; i < count; ++i) {
    results[i] = made[i] ? made[i]->finish_as_array(recipe.results[i].dtype, device)
                         : Ref::to(PyTuple_GetItem(operands, recipe.inputs + i));
    if (!results[i]) return nullptr;
  }
  if (count == 1) return results[0].release();
  return PyTuple_Pack(2, static_cast<PyObject*>(results[0]), static_cast<PyObject*>(results[1]));
}

}  // namespace

// repeat_launch(what, pipeline, stream, operands, *options): returns the result or a pair of them,
// or None if Python has to make the call.
PyObject* repeat_launch(PyObject*, Arguments args, Py_ssize_t count) {
  ShippedCall call(args, count);
  const auto entry = call.is_valid() ? recipes.find(call.key()) : recipes.end();
  if (entry == recipes.end()) return decline();
  const std::shared_ptr<const Recipe> recipe = entry->second;
  return follow(*recipe, call, args[2], args[3]);
}

// remember_launch(what, pipeline, recipe, operands, *options)
PyObject* remember_launch(PyObject*, Arguments args, Py_ssize_t count) {
  const ShippedCall call(args, count);
  if (!call.is_valid()) return decline();
  const auto recipe = std::make_shared<Recipe>();
  if (!recipe->read(args[2])) return nullptr;
  // A pipeline may have been closed since, and an int may have stood for an array on the host.
  if (!call.pipeline != !recipe->tiler.launcher) return decline();
  for (Py_ssize_t i = recipe->number_offset ? 1 : 0; i < PyTuple_Size(args[3]); ++i) {
    if (PyLong_CheckExact(PyTuple_GetItem(args[3], i))) return decline();
  }
  recipe->key = call.key();
  recipe->what = Ref::to(args[0]);
  if (recipes.size() >= kMostRecipes) forget_launches();
  recipes.emplace(recipe->key, recipe);
  Py_RETURN_NONE;
}

void forget_launches() { Recipes().swap(recipes); }

}  // namespace pg::python
