#include "simd/advanced/arguments.h"

#include <algorithm>

#include "pyacl/simd/runtime/conversion.h"

namespace pyacl::simd {

Range use_tensor(Access kind, const char* api, const Argument& x, size_t count, const char* role) {
  const Range range = range_of(x, 0, count);
  if (range.bytes) use_operand(kind, Pipe::kVector, range.start, range.bytes, api, role);
  return range;
}

void widen(Type to, void* values, const Argument& x, size_t first, size_t count) {
  const Conversion how{to, x.type == kBool ? kUint8 : x.type, RoundMode::CAST_RINT,
                       Saturation::kOff};
  convert(how, values, element_of(x, first), x.is_scalar ? 1 : count);
  if (!x.is_scalar) return;
  with_type<kFloat | kDouble>(to, [&](auto zero) {
    auto* typed = static_cast<decltype(zero)*>(values);
    std::fill(typed + 1, typed + count, typed[0]);
  });
}

void derive(Range dst, std::initializer_list<Range> sources) {
  if (!is_observed() || !dst.bytes) return;
  // What is known of a source in the place of `dst` is lost with the first notification.
  const Range* in_place = std::find_if(sources.begin(), sources.end(), [&](const Range& source) {
    return source.bytes && overlap(dst.start, dst.bytes, source.start, source.bytes);
  });
  if (in_place == sources.end()) {
    notify(&Observer::on_filled, dst.start, dst.bytes, true);
  } else {
    notify(&Observer::on_derived, dst, *in_place, Range{});
  }
  for (const Range& source : sources) {
    if (&source != in_place) depend(dst, source);
  }
}

void depend(Range dst, Range source) {
  if (!is_observed() || !dst.bytes) return;
  // As one element that is computed from itself and a piece of the source.
  for (size_t done = 0; done < source.bytes; done += dst.bytes) {
    notify(&Observer::on_computed, dst.start, dst.bytes, dst.start,
           static_cast<const uint8_t*>(source.start) + done,
           std::min(dst.bytes, source.bytes - done), 1);
  }
}

void depend_each(const Argument& dst, size_t first, const Argument& source, size_t source_first,
                 size_t count) {
  if (!is_observed() || !is_tensor(source)) return;
  const size_t size = size_of(dst.type);
  if (size == size_of(source.type)) {
    void* start = element_of(dst, first);
    return notify(&Observer::on_computed, start, size, start, element_of(source, source_first),
                  size, count);
  }
  for (size_t i = 0; i < count; ++i) {
    depend(range_of(dst, first + i, 1), range_of(source, source_first + i, 1));
  }
}

void spoil_source(const char* api, Range source, std::initializer_list<Range> results) {
  for (const Range& result : results) {
    if (overlap(source.start, source.bytes, result.start, result.bytes)) return;
  }
  spoil(api, source.start, source.bytes);
}

void require_whole_blocks(const char* api, const char* name, uint32_t count, Type type) {
  const size_t per_block = 2 * kBlockBytes / bytes_in(type, 2);
  if (count % per_block) {
    fault("%s: %s is %u, but must be a multiple of 32 bytes, which is %zu elements of %s", api,
          name, count, per_block, name_of(type));
  }
}

}  // namespace pyacl::simd
