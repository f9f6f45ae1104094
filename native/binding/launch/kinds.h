// The letters of pg_operator's `kinds`.
#pragma once

namespace pg {

inline bool is_tensor(char kind) {
  return kind == 'r' || kind == 'w' || kind == 'l' || kind == 'u';
}
inline bool is_tensor_list(char kind) { return is_tensor(kind - 'A' + 'a'); }

}  // namespace pg
