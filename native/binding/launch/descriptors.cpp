#include "launch/descriptors.h"

#include <algorithm>

#include "launch/kinds.h"

namespace pg {
namespace {

constexpr size_t kScalarWords = 3;

// Calls visit(kind) for each view of a call.
template <class Visit>
void for_each_view(const pg_operator& op, const int64_t* values, Visit visit) {
  for (const char* kind = op.kinds; *kind; ++kind) {
    if (is_tensor(*kind)) {
      visit(*kind);
    } else if (const int64_t value = *values++; is_tensor_list(*kind)) {
      for (int64_t i = 0; i < value; ++i) visit(*kind - 'A' + 'a');
    }
  }
}

// Lets a vector build an access where it stays.
template <class Make>
struct InPlace {
  operator Access() const { return make(); }
  Make make;
};

// What torch_npu sends, and so what operators such as convolutions expect.
aclFormat format_of_rank(int64_t rank) {
  switch (rank) {
    case 3:
      return ACL_FORMAT_NCL;
    case 4:
      return ACL_FORMAT_NCHW;
    case 5:
      return ACL_FORMAT_NCDHW;
    default:
      return ACL_FORMAT_ND;
  }
}

}  // namespace

Call::Call(const pg_operator& op, Context& context, const pg_view* const* views,
           const int64_t* values)
    : op(&op), context(&context), views(views), values(values) {
  size_t unknown = 0;
  for_each_view(op, values, [&](char kind) {
    ++view_count;
    unknown += kind == 'l' || kind == 'u';
  });
  accesses.reserve(view_count + unknown + 2);  // For an index check and the workspace.
  std::unique_lock lock(state_mutex());
  for_each_view(op, values, [&](char kind) {
    const Mode mode = kind == 'r' ? Mode::kRead : kind == 'w' ? Mode::kWrite : Mode::kUnknown;
    const pg_view* view = *views++;
    if (!view) return;
    const auto& block = find_while_locked(view->block);
    const auto make = [&] {
      return Access::of(std::static_pointer_cast<Block>(block), *view, mode);
    };
    accesses.emplace_back(InPlace<decltype(make)>{make}).is_likely_written = kind == 'l';
  });
  lock.unlock();
  // What may be an input must not carry a fault's mark into the results.
  for (size_t i = 0, count = accesses.size(); i < count; ++i) {
    if (accesses[i].mode != Mode::kUnknown) continue;
    accesses.push_back(accesses[i]);
    accesses.back().mode = Mode::kRead;
  }
}

std::string Call::name_of_view(size_t index) const {
  const int64_t* value = values;
  for (size_t parameter = 0;; ++parameter) {
    const char kind = op->kinds[parameter];
    const std::string name = traits_of(*op).parameter_names[parameter];
    if (is_tensor(kind)) {
      if (index-- == 0) return name;
    } else if (const int64_t count = *value++; is_tensor_list(kind) && count > 0) {
      if (index < static_cast<size_t>(count)) return name + "[" + std::to_string(index) + "]";
      index -= count;
    }
  }
}

Descriptors::~Descriptors() {
  for (const Made& made : made_) {
    if (made.destroy) made.destroy(made.handle);
  }
}

template <auto Destroy, class Handle>
Descriptors::Made Descriptors::owned(const char* creator, Handle* handle) {
  if (!handle) throw Failure{ACLNN_ERR_INNER_NULLPTR, creator, take_error_text(), {}};
  return {handle, [](void* made) { release(acl.*Destroy, static_cast<Handle*>(made)); }};
}

template <auto Destroy, class Handle>
Handle* Descriptors::keep(const char* creator, Handle* handle) {
  made_.push_back(owned<Destroy>(creator, handle));
  return handle;
}

template <auto Destroy, class List, class Member>
List* Descriptors::keep_list(const char* creator, List* (*create)(const Member* const*, uint64_t),
                             size_t first, size_t count) {
  std::vector<const Member*> members(count + 1);  // Never a null pointer, even for no members.
  for (size_t i = 0; i < count; ++i) members[i] = static_cast<Member*>(made_[first + i].handle);
  List* list = keep<Destroy>(creator, create(members.data(), count));
  for (size_t i = 0; i < count; ++i) made_[first + i].destroy = nullptr;
  return list;
}

// The storage is described as one axis, as torch_npu does: the layout that operators meet most.
aclTensor* Descriptors::add_tensor(const Call& call, size_t index, const Access*& access) {
  const pg_view* view = call.views[index];
  if (!view) return nullptr;
  const Block& block = *access++->block;
  const int64_t storage_elements = block.bytes() / view->item_size;
  const aclFormat format =
      call.op->format_follows_rank ? format_of_rank(view->rank) : ACL_FORMAT_ND;
  made_[index] = owned<&AclTable::aclDestroyTensor>(
      "aclCreateTensor",
      acl.aclCreateTensor(view->dims, view->rank, static_cast<aclDataType>(view->dtype),
                          view->dims + view->rank, view->offset, format, &storage_elements, 1,
                          block.address()));
  return tensor(index);
}

aclScalar* Descriptors::add_scalar(const int64_t* data) {
  int64_t value[] = {data[1], data[2]};
  return keep<&AclTable::aclDestroyScalar>(
      "aclCreateScalar", acl.aclCreateScalar(value, static_cast<aclDataType>(data[0])));
}

const void* Descriptors::add_host_values(char kind, const int64_t* data) {
  const size_t count = data[0];
  const void* items = data + 1;
  switch (kind) {
    case 's':
      return add_scalar(data + 1);
    case 'S': {
      const size_t first = made_.size();
      for (size_t i = 0; i < count; ++i) add_scalar(data + 1 + i * kScalarWords);
      return keep_list<&AclTable::aclDestroyScalarList>("aclCreateScalarList",
                                                        acl.aclCreateScalarList, first, count);
    }
    case 'I':
      return keep<&AclTable::aclDestroyIntArray>("aclCreateIntArray",
                                                 acl.aclCreateIntArray(data + 1, count));
    case 'F':
      return keep<&AclTable::aclDestroyFloatArray>(
          "aclCreateFloatArray", acl.aclCreateFloatArray(static_cast<const float*>(items), count));
    case 'B':
      return keep<&AclTable::aclDestroyBoolArray>(
          "aclCreateBoolArray", acl.aclCreateBoolArray(static_cast<const bool*>(items), count));
    default:
      return items;  // Text, which needs no descriptor.
  }
}

Word* Descriptors::describe(const Call& call, Word* words) {
  made_.resize(call.view_count);
  const Access* access = call.accesses.data();
  const int64_t* values = call.values;
  size_t index = 0;
  for (const char* kind = call.op->kinds; *kind; ++kind) {
    if (*kind == 'v') {
      *words++ = *values++;
      continue;
    }
    const void* pointer = nullptr;
    if (is_tensor(*kind)) {
      pointer = add_tensor(call, index++, access);
    } else if (const int64_t value = *values++; value >= 0 && is_tensor_list(*kind)) {
      for (int64_t i = 0; i < value; ++i) add_tensor(call, index++, access);
      pointer = keep_list<&AclTable::aclDestroyTensorList>(
          "aclCreateTensorList", acl.aclCreateTensorList, index - value, value);
    } else if (value >= 0) {
      pointer = add_host_values(*kind, call.values + value);
    }
    *words++ = reinterpret_cast<Word>(pointer);
  }
  return words;
}

}  // namespace pg
