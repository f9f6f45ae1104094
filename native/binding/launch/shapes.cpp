#include "launch/shapes.h"

#include <algorithm>

namespace pg {
namespace {

// A double cannot overflow, and is exact for any array that memory holds.
double element_count(const std::vector<int64_t>& shape) {
  double count = 1;
  for (const int64_t size : shape) count *= size;
  return count;
}

std::string as_tuple(const std::vector<int64_t>& shape) {
  std::string text;
  for (const int64_t size : shape) text += (text.empty() ? "" : ", ") + std::to_string(size);
  return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

}  // namespace

Shapes read_shapes(const Call& call, const Descriptors& descriptors) {
  Shapes shapes(traits_of(*call.op).may_set_shapes ? call.view_count : 0);
  for (size_t index = 0; index < shapes.size(); ++index) {
    if (!call.views[index]) continue;
    if (!acl.aclGetViewShape) {
      throw Failure{ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                    {},
                    {},
                    "this toolkit lacks aclGetViewShape, so the shape of a result cannot be known; "
                    "install CANN 8.1 or later"};
    }
    int64_t* sizes;
    uint64_t rank;
    PG_CHECK(aclGetViewShape, descriptors.tensor(index), &sizes, &rank);
    const std::unique_ptr<int64_t[]> owned(sizes);
    shapes[index].assign(sizes, sizes + rank);
  }
  return shapes;
}

void report_shapes(const Call& call, const Shapes& planned, const Shapes& launched,
                   pg_shape* reported) {
  for (size_t index = 0; index < launched.size(); ++index) {
    // What stage one does to a shape is its own affair: it unpacks int4, for one.
    const std::vector<int64_t>& shape = launched[index];
    if (shape == planned[index]) continue;
    const pg_view& view = *call.views[index];
    const std::vector<int64_t> room(view.dims, view.dims + view.rank);
    const auto refuse = [&](const char* rest) {
      throw Failure{ACLNN_ERR_PARAM_INVALID,
                    {},
                    {},
                    std::string(call.op->name) + " gave " + call.name_of_view(index) +
                        " the shape " + as_tuple(shape) + ", but the array has shape " +
                        as_tuple(room) + rest};
    };
    const auto is_negative = [](int64_t size) { return size < 0; };
    if (shape.size() > PG_MOST_AXES || std::any_of(shape.begin(), shape.end(), is_negative)) {
      refuse(". No array can have the operator's shape, so do not use the result");
    }
    if (element_count(shape) > element_count(room)) {
      refuse(
          ", so it may have overwritten other memory. Pass an array with room for the largest "
          "result");
    }
    if (reported) {
      reported[index].is_set = true;
      reported[index].rank = shape.size();
      std::copy(shape.begin(), shape.end(), reported[index].sizes);
    } else if (element_count(shape) < element_count(room)) {
      refuse(
          ", and its other elements are no results. Pass trim=True to call() or launch(), which "
          "then returns a view of the true shape");
    }
  }
}

}  // namespace pg
