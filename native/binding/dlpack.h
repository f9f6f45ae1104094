/* DLPack's structures, and the core's part in sharing memory. This file is also given to cffi. */
#ifndef PG_DLPACK_H
#define PG_DLPACK_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  void* data;
  int32_t device_type;
  int32_t device_id;
  int32_t ndim;
  uint8_t code;
  uint8_t bits;
  uint16_t lanes;
  int64_t* shape;
  int64_t* strides;
  uint64_t byte_offset;
} pg_dl_tensor;

typedef struct pg_dl_legacy {
  pg_dl_tensor tensor;
  void* manager;
  void (*deleter)(struct pg_dl_legacy*);
} pg_dl_legacy;

typedef struct pg_dl_versioned {
  uint32_t major;
  uint32_t minor;
  void* manager;
  void (*deleter)(struct pg_dl_versioned*);
  uint64_t flags;
  pg_dl_tensor tensor;
} pg_dl_versioned;

/* `managed` points to one of the last two structures, as `versioned` says. */

/* Describes the view's memory and layout, and holds its block until the deleter is called. */
pg_status pg_dlpack_lend(const pg_view* view, bool versioned, void** managed);
/* For a capsule that no consumer has taken. */
void pg_dlpack_destroy_capsule(void* capsule);
/* Holds up an aclrtStream until the queued work that uses the view is done. */
pg_status pg_dlpack_order(const pg_view* view, void* consumer);

/* Where the block starts that pg_dlpack_lend has described. Null for anyone else's tensor. */
void* pg_dlpack_own_base(void* managed, bool versioned);
/* One more handle to that block, which may have outlasted its arrays. */
pg_status pg_dlpack_own_block(void* managed, bool versioned, pg_handle* block);
/* Calls the deleter. */
void pg_dlpack_delete(void* managed, bool versioned);
/* A block of the tensor's memory. Once it and its queued work are gone, the deleter is called. */
pg_status pg_dlpack_borrow(int device, void* base, size_t bytes, void* managed, bool versioned,
                           pg_handle* block);

/* Bare pointers */
/* How many of the bytes from `address` on are in allocations, as far as can be told; and whether
 * they are in an array or buffer of the pool. */
pg_status pg_pointer_extent(int device, void* address, size_t bytes, size_t* valid_bytes,
                            bool* is_pooled);
/* Says that a graph's launches may put addresses into the block. */
pg_status pg_note_address_table(pg_handle block);

#ifdef __cplusplus
}
#endif

#endif
