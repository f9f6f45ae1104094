// Operator calls that Python has checked and made before, with arrays of just the same kind.
#include <algorithm>
#include <memory>
#include <optional>
#include <unordered_map>

#include "launch/kinds.h"
#include "launch/repeated_call.h"
#include "python/signature.h"

namespace pg::python {
namespace {

constexpr size_t kMostRemembered = 512;

// An array that the call allocates. Without a blank it is an optional result that is left out.
struct Result {
  Ref blank, dtype;
};

using Results = std::vector<Result>;

// It holds no array, stream or device memory.
struct Remembered {
  ~Remembered() {
    if (native) pg_close(native);
  }

  std::vector<int64_t> signature;
  Ref what, name;
  const pg_operator* op;
  std::vector<int64_t> values;
  std::optional<pg_index_rule> rule;
  std::vector<size_t> absent;  // The places of the tensors that are None.
  Results results;
  bool returns_tuple = false;
  bool has_any_layouts = false;
  pg_handle native = nullptr;  // Made when the call comes again.
};

using Calls = std::unordered_map<uint64_t, std::shared_ptr<Remembered>>;
Calls& calls = *new Calls;

std::shared_ptr<Remembered> recall(const Signature& given, uint64_t hash) {
  const auto entry = calls.find(hash);
  return entry != calls.end() && given.equals(entry->second->signature) ? entry->second : nullptr;
}

void keep(const Signature& given, std::shared_ptr<Remembered> call) {
  call->signature = given.words();
  // Starting afresh costs a call that is still in use one more trip through Python.
  Calls forgotten;
  if (calls.size() >= kMostRemembered) forgotten.swap(calls);
  calls[given.hash()].swap(call);
}

// For a call without an index rule, absent tensors or results.
std::shared_ptr<Remembered> another_call_like(const Remembered& model) {
  auto call = std::make_shared<Remembered>();
  call->what = Ref::to(model.what);
  call->name = Ref::to(model.name);
  call->op = model.op;
  call->values = model.values;
  return call;
}

// Whether x, the index and any `out` have layouts that need no look from Python.
bool is_plain_gather(const std::vector<const pg_view*>& tensors, int64_t dim) {
  const pg_view &x = *tensors[0], &index = *tensors[1];
  const pg_view* out = tensors.size() > 2 ? tensors[2] : nullptr;
  const int64_t rank = x.rank;
  if (rank == 0 || index.rank != rank) return false;
  if (out && (out->rank != rank || out->block == x.block || out->block == index.block)) {
    return false;
  }
  for (int64_t axis = 0; axis < rank; ++axis) {
    const int64_t size = index.dims[axis];
    if (size == 0 || x.dims[axis] == 0) return false;
    if (size > x.dims[axis] && axis != dim && axis != dim + rank) return false;
    if (out && (out->dims[axis] != size || (size > 1 && out->dims[rank + axis] == 0))) return false;
  }
  return true;
}

// Whether it is among the latest that this function was asked about.
bool has_come_before(uint64_t hash) {
  static uint32_t latest[kMostRemembered];
  static size_t count = 0;
  uint32_t matches = 0;
  for (const uint32_t each : latest) matches += each == static_cast<uint32_t>(hash);
  latest[count++ % kMostRemembered] = hash;
  return matches > 0;
}

// For a gather that differs from an earlier one in its layouts alone. Many such layouts come only
// once, so at first they share that call, and have their result in `own`.
std::shared_ptr<Remembered> adapt_gather(Signature& given, uint64_t hash, const Signature& ranks,
                                         Results& own) {
  const auto model = ranks.is_valid() ? recall(ranks, ranks.hash()) : nullptr;
  if (!model || !is_plain_gather(given.natives(), model->values[0])) return nullptr;
  if (given.natives().size() == 2) {
    const pg_view& x = *given.natives()[0];
    PyObject* const shape = PyTuple_GetItem(package.view_layout.of(given.view(1)), 0);
    Ref blank = make_blank(shape, x.dtype, x.item_size);
    if (!blank) return nullptr;
    own.push_back({std::move(blank), Ref::to(package.view_dtype.of(given.view(0)))});
  }
  if (!has_come_before(hash)) return model;
  const auto call = another_call_like(*model);
  call->results.swap(own);
  keep(given, call);
  return call;
}

Ref finish_results(const Remembered& call, const Results& results, Signature& given) {
  if (results.empty()) return Ref::to(given.last_array());
  const auto finish = [&](size_t number) {
    const auto& [blank, dtype] = results[number];
    return blank ? given.results()[number].finish_as_array(dtype, given.device())
                 : Ref::to(Py_None);
  };
  if (!call.returns_tuple) return finish(0);
  Ref arrays(PyTuple_New(results.size()));
  for (size_t number = 0; arrays && number < results.size(); ++number) {
    Ref array = finish(number);
    if (!array) return array;
    PyTuple_SetItem(arrays, number, array.release());
  }
  return arrays;
}

Outcome launch(Remembered& call, const Results& results, Signature& given, PyObject* stream,
               Ref& result) {
  if (!call.native && create_repeated(*call.op, id_of(given.device()), call.values,
                                      !call.has_any_layouts, call.native)) {
    return Outcome::kDeclined;
  }
  Target target;
  const char* label = target.resolve(stream, given.device()) ? label_for(call.name) : nullptr;
  if (!label) return PyErr_Occurred() ? Outcome::kRaised : Outcome::kDeclined;
  auto& tensors = given.natives();
  for (const size_t place : call.absent) tensors.insert(tensors.begin() + place, nullptr);
  for (const Result& each : results) {
    tensors.push_back(given.results().emplace_back(each.blank).native());
    if (each.blank && !tensors.back()) return Outcome::kRaised;
  }

  const Outcome outcome = call_core([&] {
    return launch_repeated(call.native, tensors, results.size(), call.rule ? &*call.rule : nullptr,
                           target.handle(), label);
  });
  if (outcome != Outcome::kDone) return outcome;
  result = finish_results(call, results, given);
  return result ? outcome : Outcome::kRaised;
}

// Finds the absent tensors. Returns whether the arrays and the results then fill all places.
bool place_tensors(Remembered& call, size_t arrays, Arguments args, Py_ssize_t count) {
  std::vector<size_t> nones;
  size_t places = 0;
  const int64_t* value = call.values.data();
  for (Py_ssize_t parameter = 0; const char kind = call.op->kinds[parameter]; ++parameter) {
    if (is_tensor(kind)) {
      if (parameter < count && args[parameter] == Py_None) nones.push_back(places);
      ++places;
    } else if (const int64_t length = *value++; is_tensor_list(kind) && length > 0) {
      places += length;
    }
  }
  if (places < arrays + call.results.size()) return false;
  places -= call.results.size();
  if (arrays == places) return true;
  call.absent.assign(nones.begin(), std::lower_bound(nones.begin(), nones.end(), places));
  return arrays + call.absent.size() == places;
}

}  // namespace

// repeat(what, stream, *args): returns None if Python has to make the call. Else it returns what
// it has allocated, or if that is nothing, the last array.
PyObject* repeat(PyObject*, Arguments args, Py_ssize_t count) {
  Signature given(args[0], args + 2, count - 2);
  if (!given.is_valid()) Py_RETURN_NONE;
  const uint64_t hash = given.hash();
  auto call = recall(given, hash);
  Results own;
  if (!call) {
    const Signature ranks(args[0], args + 2, count - 2, Signature::kRanks);
    call = adapt_gather(given, hash, ranks, own);
    if (!call) return PyErr_Occurred() ? nullptr : Ref::to(Py_None).release();
  }
  Ref result;
  const Outcome outcome = launch(*call, own.empty() ? call->results : own, given, args[1], result);
  if (outcome == Outcome::kDone) return result.release();
  calls.erase(hash);  // Its executor is not trusted after a failure.
  if (outcome == Outcome::kRaised) return nullptr;
  Py_RETURN_NONE;
}

// remember(what, name, operator, values, results, index_rule, *args): see Operator.remember.
PyObject* remember(PyObject*, Arguments args, Py_ssize_t count) {
  Signature given(args[0], args + 6, count - 6);
  if (!given.is_valid()) Py_RETURN_NONE;
  auto call = std::make_shared<Remembered>();
  call->what = Ref::to(args[0]);
  call->name = Ref::to(args[1]);
  call->op = pointer_in<const pg_operator*>(args[2]);
  for (Py_ssize_t i = 0, size = PyList_Size(args[3]); i < size; ++i) {
    call->values.push_back(PyLong_AsLongLong(PyList_GetItem(args[3], i)));
  }
  const auto add_result = [&](PyObject* pair) {
    const auto item = [&](int at) {
      return Ref::to(pair == Py_None ? nullptr : PyTuple_GetItem(pair, at));
    };
    call->results.push_back({item(0), item(1)});
  };
  call->returns_tuple = PyList_Check(args[4]);
  if (call->returns_tuple) {
    for (Py_ssize_t i = 0; i < PyList_Size(args[4]); ++i) add_result(PyList_GetItem(args[4], i));
  } else if (args[4] != Py_None) {
    add_result(args[4]);
  }
  if (const auto* rule = pointer_in<const pg_index_rule*>(args[5])) call->rule = *rule;
  if (PyErr_Occurred()) return nullptr;
  if (place_tensors(*call, given.natives().size(), args + 6, count - 6)) {
    keep(given, std::move(call));
  }
  Py_RETURN_NONE;
}

// allow_other_layouts(what, *args): for an aclnnGather without an index rule that has just been
// remembered.
PyObject* allow_other_layouts(PyObject*, Arguments args, Py_ssize_t count) {
  const Signature given(args[0], args + 1, count - 1);
  const Signature ranks(args[0], args + 1, count - 1, Signature::kRanks);
  const auto call = given.is_valid() ? recall(given, given.hash()) : nullptr;
  if (!call || !ranks.is_valid()) Py_RETURN_NONE;
  auto model = another_call_like(*call);
  model->has_any_layouts = true;
  keep(ranks, std::move(model));
  Py_RETURN_NONE;
}

PyObject* forget(PyObject*, PyObject*) {
  forget_empties();
  Calls().swap(calls);
  forget_launches();
  forget_torch_stream();
  Py_RETURN_NONE;
}

}  // namespace pg::python
