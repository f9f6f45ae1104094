// An operator's arguments, and the ACL descriptors that stage one takes them as.
#pragma once

#include "launch/convention.h"
#include "operators.h"
#include "stream/context.h"

namespace pg {

inline const pg_operator_traits& traits_of(const pg_operator& op) {
  return reinterpret_cast<const pg_operator_traits&>(op);
}

// An operator with all its arguments, which it only points to. See pg_operator.
struct Call {
  Call(const pg_operator& op, Context& context, const pg_view* const* views, const int64_t* values);
  // For views without handles, none of which is null.
  Call(const pg_operator& op, Context& context, const pg_view* const* views, const int64_t* values,
       std::vector<Access> accesses)
      : op(&op),
        context(&context),
        views(views),
        values(values),
        view_count(accesses.size()),
        accesses(std::move(accesses)) {}

  // Such as "out", or "parts[1]" in a list.
  std::string name_of_view(size_t index) const;

  const pg_operator* op;
  Context* context;
  const pg_view* const* views;
  const int64_t* values;
  size_t view_count = 0;
  // First one for each view that is not null, in their order.
  std::vector<Access> accesses;
};

class Descriptors {
 public:
  Descriptors() = default;
  ~Descriptors();
  Descriptors(const Descriptors&) = delete;
  Descriptors& operator=(const Descriptors&) = delete;

  // Writes a word for each parameter, and returns the end of them.
  Word* describe(const Call& call, Word* words);
  // The descriptor of one of the call's views, or null.
  aclTensor* tensor(size_t index) const { return static_cast<aclTensor*>(made_[index].handle); }

 private:
  struct Made {
    void* handle = nullptr;
    void (*destroy)(void*) = nullptr;  // Null for a list's member, which goes with the list.
  };

  template <auto Destroy, class Handle>
  static Made owned(const char* creator, Handle* handle);
  template <auto Destroy, class Handle>
  Handle* keep(const char* creator, Handle* handle);
  template <auto Destroy, class List, class Member>
  List* keep_list(const char* creator, List* (*create)(const Member* const*, uint64_t),
                  size_t first, size_t count);

  aclTensor* add_tensor(const Call& call, size_t index, const Access*& access);
  aclScalar* add_scalar(const int64_t* data);
  const void* add_host_values(char kind, const int64_t* data);

  std::vector<Made> made_;  // First one for each view.
};

}  // namespace pg
