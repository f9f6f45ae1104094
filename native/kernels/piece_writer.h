// The copying behind the row gathers in the C++ API.
//
// Rows are bytes here, whatever their dtype. They are fetched one by one into a tile in UB, which
// leaves in a single copy while the next one fills. A row longer than a tile goes in pieces.
#pragma once

#include "simd_support.h"

constexpr uint32_t kTileBytes = 32 * 1024;

// Writes consecutive pieces of the output, each of at most a tile.
class PieceWriter {
 public:
  __aicore__ inline PieceWriter(AscendC::TPipe& pipe, GM_ADDR x, GM_ADDR out) : pipe_(pipe) {
    x_.SetGlobalBuffer(x);
    out_.SetGlobalBuffer(out);
    pipe.InitBuffer(tiles_, 2, kTileBytes);
    pipe.InitBuffer(zeros_, kTileBytes);
  }

  __aicore__ inline void Copy(uint64_t from, uint32_t bytes) {
    const uint32_t pitch = (bytes + 31) / 32 * 32;
    if (bytes != piece_bytes_ || (pieces_ + 1) * pitch > kTileBytes) Flush();
    if (pieces_ == 0) tile_ = tiles_.AllocTensor<uint8_t>();
    CopyIn(tile_[pieces_ * pitch], x_[from], bytes);
    piece_bytes_ = bytes;
    ++pieces_;
  }

  __aicore__ inline void Zero(uint32_t bytes) {
    Flush();
    if (!has_zeros_) {
      AscendC::Duplicate(zeros_.Get<int32_t>(), int32_t{0}, static_cast<int32_t>(kTileBytes / 4));
      Order<AscendC::HardEvent::V_MTE3>(pipe_);
      has_zeros_ = true;
    }
    CopyOut(out_[written_], zeros_.Get<uint8_t>(), bytes);
    written_ += bytes;
  }

  // Writes the piece at `column` of the row that starts at `from`, or else zeros. Returns the next
  // piece's column, which is 0 after a row's last.
  __aicore__ inline uint64_t Continue(bool has_row, uint64_t from, uint64_t row_bytes,
                                      uint64_t column) {
    const uint64_t rest = row_bytes - column;
    const uint32_t bytes = rest < kTileBytes ? static_cast<uint32_t>(rest) : kTileBytes;
    if (has_row) {
      Copy(from + column, bytes);
    } else {
      Zero(bytes);
    }
    return bytes == rest ? 0 : column + bytes;
  }

  __aicore__ inline void Flush() {
    if (pieces_ == 0) return;
    tiles_.EnQue(tile_);
    tile_ = tiles_.DeQue<uint8_t>();
    CopyOut(out_[written_], tile_, piece_bytes_, static_cast<uint16_t>(pieces_));
    tiles_.FreeTensor(tile_);
    written_ += pieces_ * piece_bytes_;
    pieces_ = 0;
  }

 private:
  AscendC::TPipe& pipe_;
  AscendC::GlobalTensor<uint8_t> x_;
  AscendC::GlobalTensor<uint8_t> out_;
  // Bound at both ends, so that the copy out waits for the copies in, and the reverse.
  AscendC::TQueBind<AscendC::TPosition::VECIN, AscendC::TPosition::VECOUT, 1> tiles_;
  AscendC::TBuf<AscendC::TPosition::VECOUT> zeros_;
  AscendC::LocalTensor<uint8_t> tile_;
  uint64_t written_ = 0;
  uint32_t piece_bytes_ = 0;
  uint32_t pieces_ = 0;
  bool has_zeros_ = false;
};
