// The transposes of the basic API, and interleaving.
#include "simd/reorder/common.h"

namespace pyacl::simd {
namespace {

constexpr size_t kSide = kTransposedBlocks;
constexpr int kAddressRegisters = 8, kAddressesEach = 8;

struct AddressRegisters {
  uint64_t addresses[kAddressRegisters * kAddressesEach];
  unsigned set_bits;
};

// Column c of the 16 source rows becomes the elements 16c to 16c + 15 of the destination rows, one
// after another. A row is a block, or half of one for 8-bit elements.
template <size_t kSize>
void transpose_rows(uint8_t* const* dst, uint8_t* const* src, const char* api) {
  constexpr size_t kRowBytes = kSize == 1 ? kBlockBytes / 2 : kBlockBytes;
  constexpr size_t kColumns = kRowBytes / kSize;
  uint8_t from[kSide][kColumns][kSize], to[kColumns][kSide][kSize];
  for (size_t row = 0; row < kSide; ++row) {
    access(Space::kUb, Access::kRead, Pipe::kVector, src[row], kRowBytes, api);
    std::memcpy(from[row], src[row], kRowBytes);
  }
  for (size_t column = 0; column < kColumns; ++column) {
    for (size_t row = 0; row < kSide; ++row) std::memcpy(to[column][row], from[row][column], kSize);
  }
  for (size_t row = 0; row < kSide; ++row) {
    access(Space::kUb, Access::kWrite, Pipe::kVector, dst[row], kRowBytes, api);
    std::memcpy(dst[row], byte_at(to, row * kRowBytes), kRowBytes);
  }
  if (!is_observed()) return;

  bool is_in_place = false;
  for (size_t i = 0; i < kSide * kSide; ++i) is_in_place |= dst[i / kSide] == src[i % kSide];
  for (size_t i = 0; i < kSide * kColumns; ++i) {
    // In place, observers cannot follow the swaps. The first element stands for all.
    const uint8_t* origin = is_in_place ? src[0] : src[i % kSide] + i / kSide * kSize;
    notify(&Observer::on_copied, dst[i / kColumns] + i % kColumns * kSize, origin, kSize);
  }
}

// On a device GetPhyAddr gives an offset, so kernels may have kept only 32 bits of it.
uint8_t* widen_address(uint8_t* address) {
  const uint32_t offset = uint32_t(ub_offset(address));
  return address && offset < this_block().ub_bytes ? this_block().ub + offset : address;
}

void require_even_count(const char* api, int64_t count) {
  if (count % 2) fault("%s: the count is %ld, but must be even", api, count);
}

// Announces the operands of an Interleave or a DeInterleave beyond the first two.
void begin_interleaving(const UbCall& call, void* dst1, size_t dst_count, size_t src_count) {
  const size_t size = size_of(call.type);
  const Range second{dst1, dst_count * size};
  begin_call(call, dst_count, src_count);
  use_operand(Access::kWrite, Pipe::kVector, dst1, second.bytes, call.api, "second destination");
  require_disjoint(call.api, second, "dst1", {call.dst, second.bytes}, "dst0");
  require_disjoint(call.api, second, "dst1", {call.src, src_count * size}, "a source");
}

}  // namespace

void transpose_blocks(const UbCall& call, const BlockTranspose& how, bool are_lists_in_ub) {
  if (!instruction(call.op).takes(Api::kTensor, this_block().arch, call.type)) {
    fault("%s does not take %s on dav-%d: ReinterpretCast to a type that it takes", call.api,
          name_of(call.type), this_block().arch);
  }
  if (!how.repeats) return;
  const size_t size = size_of(call.type);
  uint8_t *dst_list[kSide], *src_list[kSide];
  if (are_lists_in_ub) {
    use_operand(Access::kRead, Pipe::kVector, call.dst, sizeof dst_list, call.api, "dst list");
    use_operand(Access::kRead, Pipe::kVector, call.src, sizeof src_list, call.api, "src list");
  }
  std::memcpy(dst_list, call.dst, sizeof dst_list);
  std::memcpy(src_list, call.src, sizeof src_list);
  for (size_t row = 0; row < kSide; ++row) {
    dst_list[row] = widen_address(dst_list[row]);
    src_list[row] = widen_address(src_list[row]);
    require_aligned(dst_list[row], call.api, "address in the list of destinations");
    require_aligned(src_list[row], call.api, "address in the list of sources");
  }
  notify(&Observer::on_instruction, call.op, call.type,
         how.repeats * kSide * std::min(kSide, kBlockBytes / size));
  const size_t half = size == 1 ? kBlockBytes / 2 : 0;
  const auto transpose = size == 1   ? transpose_rows<1>
                         : size == 2 ? transpose_rows<2>
                                     : transpose_rows<4>;
  for (size_t repeat = 0; repeat < how.repeats; ++repeat) {
    // As on the device, a single repeat starts one stride in.
    const size_t blocks = (how.repeats == 1 ? 1 : repeat) * kBlockBytes;
    uint8_t *dst[kSide], *src[kSide];
    for (size_t row = 0; row < kSide; ++row) {
      dst[row] = dst_list[row] + blocks * how.dst_stride + how.dst_high_half * half;
      src[row] = src_list[row] + blocks * how.src_stride + how.src_high_half * half;
    }
    transpose(dst, src, call.api);
    for (size_t row = 0; is_observed() && row < kSide; ++row) {
      notify(&Observer::on_operand_piece, Access::kRead, call.api, src_list[row], src[row], size);
      notify(&Observer::on_operand_piece, Access::kWrite, call.api, dst_list[row], dst[row], size);
    }
  }
}

void set_address_register(int number, const void* addresses) {
  require_in_range("asc_set_va_reg", "the register's number", number, 0, kAddressRegisters - 1);
  AddressRegisters& registers = per_block<AddressRegisters>();
  std::memcpy(registers.addresses + number * kAddressesEach, addresses,
              kAddressesEach * sizeof(uint64_t));
  registers.set_bits |= 1u << number;
}

void transpose_blocks(const char* api, Type type, int dst, int src, const BlockTranspose& how) {
  AddressRegisters& registers = per_block<AddressRegisters>();
  for (const int number : {dst, src}) {
    require_in_range(api, "a register's number", number, 0, kAddressRegisters - 2);
    if ((registers.set_bits >> number & 3) != 3) {
      fault("%s: VA%d and VA%d hold its 16 addresses. Set both with asc_set_va_reg", api, number,
            number + 1);
    }
  }
  transpose_blocks({api, Op::kTransDataTo5HD, type, registers.addresses + dst * kAddressesEach,
                    registers.addresses + src * kAddressesEach},
                   how);
}

void transpose_square(const UbCall& call) {
  constexpr size_t kBytes = kSide * kBlockBytes;
  require_aligned(call.dst, call.api, "destination");
  use_operand(Access::kRead, Pipe::kVector, call.src, kBytes, call.api, "source");
  require_same_or_disjoint(call.dst, kBytes, call.src, kBytes, call.api);
  notify(&Observer::on_instruction, Op::kTranspose, call.type, kSide * kSide);
  uint8_t *dst[kSide], *src[kSide];
  for (size_t row = 0; row < kSide; ++row) {
    dst[row] = byte_at(call.dst, row * kBlockBytes);
    src[row] = byte_at(call.src, row * kBlockBytes);
  }
  transpose_rows<2>(dst, src, call.api);
  notify(&Observer::on_operand_piece, Access::kWrite, call.api, call.dst, dst[kSide - 1],
         kBlockBytes);
}

void transpose_channels(const UbCall& call, const TmpBuffer& tmp,
                        const TransposeParamsExt& params) {
  const char* api = call.api;
  if (params.transposeType == TransposeType::TRANSPOSE_ND2ND_B16) {
    const int arch = this_block().arch;
    if (!instruction(Op::kTranspose).takes(Api::kTensor, arch, call.type) ||
        (arch == 2201 && call.type != kUint16)) {
      fault(
          "%s: TRANSPOSE_ND2ND_B16 does not take %s on this chip. Reinterpret 16-bit data as "
          "uint16_t",
          api, name_of(call.type));
    }
    require_in_range(api, "hSize", params.hSize, kSide, kSide);
    require_in_range(api, "wSize", params.wSize, kSide, kSide);
    return transpose_square(call);
  }
  const bool to_nhwc = params.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC;
  if (!to_nhwc && params.transposeType != TransposeType::TRANSPOSE_NHWC2NCHW) {
    fault(
        "%s: transposeType is %d, but TransposeParamsExt takes TRANSPOSE_ND2ND_B16, "
        "TRANSPOSE_NCHW2NHWC or TRANSPOSE_NHWC2NCHW",
        api, int(params.transposeType));
  }
  const size_t size = size_of(call.type), channels = params.cSize;
  const size_t pixels = size_t{params.hSize} * params.wSize, image = channels * pixels;
  const size_t total = params.nSize * image;
  if (!total) return;
  require_in_range(api, "cSize", channels, 0, 4095);
  require_in_range(api, "hSize * wSize", pixels, 0, 4095);
  require_whole_blocks(api, "hSize * wSize", pixels, size);
  begin_call(call, total, total);
  const uint32_t needed =
      (to_nhwc ? channels + 2 : 2 * channels + 1) * (size == 1 ? 2 : 1) * kSide * kBlockBytes;
  use_tmp(api, tmp, {needed, needed}, {{call.dst, total * size}, {call.src, total * size}});
  const size_t rows = to_nhwc ? pixels : channels, columns = image / rows;
  rearrange(call.dst, call.src, size,
            {{params.nSize, image, image}, {rows, columns, 1}, {columns, 1, rows}});
}

void interleave(const UbCall& call, void* dst1, const void* src1, int64_t count) {
  require_even_count(call.api, count);
  if (!has_elements(count, call.api)) return;
  const size_t size = size_of(call.type), bytes = count * size, half = count / 2;
  begin_interleaving(call, dst1, count, count);
  use_operand(Access::kRead, Pipe::kVector, src1, bytes, call.api, "second source");
  void* const dst[] = {call.dst, dst1};
  const void* const src[] = {call.src, src1};
  for (size_t d = 0; d < 2; ++d) {
    require_disjoint(call.api, {dst[d], bytes}, "a destination", {src1, bytes}, "src1");
    for (size_t s = 0; s < 2; ++s) {
      if (call.op == Op::kInterleave) {
        rearrange(byte_at(dst[d], s * size), byte_at(src[s], d * bytes / 2), size, {{half, 2, 1}});
      } else {
        rearrange(byte_at(dst[d], s * bytes / 2), byte_at(src[s], d * size), size, {{half, 1, 2}});
      }
    }
  }
}

void deinterleave_one(const UbCall& call, void* dst1, int64_t src_count) {
  require_even_count(call.api, src_count);
  if (!has_elements(src_count, call.api)) return;
  const size_t size = size_of(call.type), half = src_count / 2;
  begin_interleaving(call, dst1, half, src_count);
  rearrange(call.dst, call.src, size, {{half, 1, 2}});
  rearrange(dst1, byte_at(call.src, size), size, {{half, 1, 2}});
}

}  // namespace pyacl::simd
