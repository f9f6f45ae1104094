/* The native core, as Python sees it. This file is also given to cffi. */
#ifndef PG_CORE_H
#define PG_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A serial number that names a block, stream, event or plan. A closed one is recognised. */
typedef struct pg_object* pg_handle;

typedef enum {
  PG_OK,
  PG_PENDING,     /* Waited a while and changed nothing. Let Python see signals, then call again. */
  PG_ABANDONED,   /* A stream was still busy, and has been left to finish alone. */
  PG_INTERRUPTED, /* A signal's handler has raised an exception between two steps of a launch. */
  PG_CLOSED,
  PG_FORKED,
  PG_FAILED /* See pg_last_failure. */
} pg_status;

typedef struct {
  int code;
  bool is_device_fault;
  bool has_gather;  /* Work that takes indices is among the suspects. */
  const char* call; /* Empty if the core itself refused. */
  const char* text; /* The runtime's own words. */
  const char* note; /* Ours. */
  uint64_t serial;  /* Not 0 for a fault that later failures may have as their cause. */
} pg_failure;

/* Part of a block. Offset and strides count elements. */
typedef struct {
  pg_handle block;
  int dtype;
  int item_size;
  int64_t offset;
  int64_t rank;
  int64_t dims[]; /* The shape, then the strides. */
} pg_view;

typedef struct {
  pg_handle block;
  size_t bytes;
  int device;
  bool is_pinned;
} pg_live_block;

#define PG_FLOAT_WORDS 8
#define PG_MOST_WORDS 264
#define PG_MOST_ARGUMENT_BYTES 2048

/* The offsets below are into a launcher's packed arguments, which start with room for the stream.
 */
typedef struct {
  uint32_t offset;
  bool is_const;
} pg_pointer;

/* What a register or a stack slot gets: the eight bytes at the offset, or their address. */
typedef struct {
  uint32_t offset;
  bool is_address;
} pg_word;

typedef struct {
  const char* name;
  void* function;
  bool returns_status;
  bool is_shipped;    /* Then it does with its pointers just what they say. */
  bool takes_indices; /* A bad one may fault. */
  bool launches_once; /* It holds one <<<>>>, and no other ACL call. */
  size_t size;
  size_t pointer_count;
  const pg_pointer* pointers;
  size_t word_count;
  const pg_word* words; /* The float registers, the integer registers, then the stack. */
} pg_launcher;

/* An operator's arguments come as views and values, each in the order of the parameters. `kinds`
 * has a letter for each parameter. Where a pointer is to be null, the view is, or the value is -1.
 *   r w l u  A tensor that is read, wholly written, likely written, or of unknown use: one view.
 *   R W L U  A list of such tensors: its length as a value, and a view for each member.
 *   v        A number: its bits as a value.
 *   s S      A scalar, or a list of them. An item is three words: the dtype, then the bits.
 *   I F B c  An array of int64, float or bool, or text with its terminator.
 * For the last two rows the value says where in the values a count lies, followed by the items. */
typedef struct {
  const char* name;
  const char* stage_one_name;
  void* stage_one;
  void* stage_two;
  const char* kinds;
  bool format_follows_rank;
  bool takes_indices; /* A bad one may fault. */
  size_t word_count;
  const pg_word* words; /* Stage one's arguments are packed as one word each. */
} pg_operator;

#define PG_MOST_COORDINATES 8

/* The values that an index may have. */
typedef struct {
  const pg_operator* cast;
  const pg_operator* max;
  const pg_operator* min;
  const char* name;
  int place;          /* Which of the call's arrays it is. */
  bool reduces_int32; /* Whether this chip's max and min take int32, beside int64. */
  bool counts_from_end;
  int first_axis; /* -1 if the index counts through the whole array. */
  int count;      /* Of sizes. With several, the index's last axis has a coordinate for each. */
  int64_t sizes[PG_MOST_COORDINATES];
} pg_index_rule;

/* Loading */
void* pg_dlopen(const char* path, bool global_symbols, bool only_if_loaded, const char** error);
void* pg_dlsym(void* library, const char* name);
const char* pg_library_of(void* symbol);
bool pg_bind(const char* name, void* function);
/* Takes the emulator's optional table. Returns a flag that is set while its checker is on. */
const volatile char* pg_bind_checker(void* get_table);
/* Describes this thread's next calls to the checker. A null file ends that. */
void pg_tell_checker(const char* file, int line, size_t item_size, bool is_relay);

/* The process */
void pg_forbid_fork(void);
bool pg_is_forked(void);
pg_failure pg_last_failure(void);
/* The first fault that the last failure follows from. Its code is 0 if there is none. */
pg_failure pg_last_cause(void);
const char* pg_intern(const char* text);
/* After a timeout or Ctrl-C: closing the streams that this thread waited for will not wait. */
void pg_give_up(void);
/* Counts this thread's no_host_wait blocks, and returns how many it is in. */
int pg_ban_waits(int change);

/* Any object */
bool pg_is_open(pg_handle object);
pg_status pg_close(pg_handle object);
/* For finalizers. Makes no ACL call; what needs one waits for pg_collect. */
void pg_drop(pg_handle object);
pg_status pg_collect(void);
uint64_t pg_next_serial(void);
pg_status pg_close_since(uint64_t serial);

/* Devices */
pg_status pg_device_open(int device);
/* Makes the device's context current, and tells which one was. */
/* Runs the handlers of pending signals, and returns whether one has raised an exception. */
bool pg_is_interrupted(void);

pg_status pg_device_enter(int device, void** previous);
pg_status pg_stream_enter(pg_handle stream, void** previous);
void pg_device_leave(void* previous);
pg_status pg_device_memory_info(int device, size_t* free_bytes, size_t* total_bytes);
pg_status pg_device_wait(int device, double seconds);
/* Waits for the default stream and those made since `serial`, unless they were given up on. */
pg_status pg_device_drain(int device, uint64_t serial, double seconds);
/* Waits until our work has completed, except where it was given up on. Faults stay unreported. */
pg_status pg_device_catch_up(int device);
/* Lets go of all that is idle, and resets the device if asked to and nothing is left. */
pg_status pg_device_close(int device, uint64_t serial, bool reset);

/* Streams. A null stream handle elsewhere means the default stream of the device in question. */
pg_status pg_stream_create(int device, bool is_ordered, pg_handle* stream);
pg_status pg_stream_borrow(int device, void* raw, pg_handle* stream);
bool pg_stream_is_tracked(int device, void* raw);
pg_status pg_stream_raw(pg_handle stream, void** raw);
pg_status pg_stream_is_capturing(pg_handle stream, bool* is_capturing);
pg_status pg_stream_query(pg_handle stream, bool* idle);
pg_status pg_stream_wait(pg_handle stream, double seconds);
pg_status pg_stream_close(pg_handle stream, bool wait);
/* Lets other streams wait for the work that is queued now, without that which comes later. */
pg_status pg_stream_fence(int device, pg_handle stream);
/* Holds `waiter` back until `source` has done all that it holds, unless either is capturing. */
pg_status pg_stream_follow(int device, pg_handle waiter, pg_handle source);
/* Opens or closes a scope in which other code may launch work on the views. */
pg_status pg_stream_use(pg_handle stream, const pg_view** views, size_t count, bool opens,
                        const char* label);

/* Events */
pg_status pg_event_create(int device, pg_handle* event);
pg_status pg_event_raw(pg_handle event, void** raw);
pg_status pg_event_record(pg_handle event, pg_handle stream);
pg_status pg_event_hold_up(pg_handle event, pg_handle stream);
pg_status pg_event_query(pg_handle event, bool* complete);
pg_status pg_event_wait(pg_handle event, double seconds);
pg_status pg_event_elapsed(pg_handle start, pg_handle end, float* ms);

/* Memory. A block for a stream may still be in use by earlier work on that stream. */
/* One that `is_blank` goes to the user unwritten, so the emulator wipes what it held. */
pg_status pg_allocate(int device, size_t bytes, bool pinned, bool is_blank, pg_handle* block);
pg_status pg_allocate_for(int device, size_t bytes, pg_handle stream, pg_handle* block);
/* With `is_for_others`, code that we do not see may use the block from now on. */
pg_status pg_block_address(pg_handle block, bool is_for_others, void** address);
/* Python's object, or null unless the block is a tensor's. */
pg_status pg_block_storage(pg_handle block, void** storage);
/* The blocks that are open now, on all devices. The list lasts until this thread asks again. */
pg_status pg_live_blocks(const pg_live_block** blocks, size_t* count);
pg_status pg_memory_stats(int device, size_t* used, size_t* cached);
/* With `wipes`, the memory is overwritten first, because the driver may hand it back as it is. */
pg_status pg_empty_cache(int device, bool wipes);

/* Host access: wait until the view may be read or written, copy, then say what was written. */
pg_status pg_prepare_read(const pg_view* view);
/* Waits too, but only tells whether a read may raise a fault, and leaves that for the next wait. */
pg_status pg_may_have_failed(const pg_view* view, bool* answer);
pg_status pg_prepare_write(const pg_view* view);
pg_status pg_copy_now(pg_handle block, size_t offset, void* other, size_t width, size_t height,
                      size_t pitch, int kind);
/* After such a copy on the device. */
pg_status pg_note_copy(pg_handle dst, pg_handle src);
pg_status pg_zero_now(const pg_view* view);
pg_status pg_finish_write(const pg_view* view);

/* Queued copies, of views without gaps. Only a pinned `dst` may have some, as rows of bytes. */
pg_status pg_copy(pg_handle stream, const pg_view* dst, const pg_view* src, const char* label);
pg_status pg_zero(pg_handle stream, const pg_view* dst, const char* label);

/* Operators. A pg_operator must outlive its plans. With a rule, the index is checked too. */
pg_status pg_operator_call(const pg_operator* op, int device, const pg_view** tensors,
                           const int64_t* values, const pg_index_rule* rule, pg_handle stream,
                           const char* label);
pg_status pg_plan_create(const pg_operator* op, int device, const pg_view** tensors,
                         const int64_t* values, size_t value_count, pg_handle* plan);
pg_status pg_plan_describe(pg_handle plan, uint64_t* workspace_size, bool* reusable);
pg_status pg_plan_rebind(pg_handle plan, const pg_view** tensors, bool only_addresses_differ);
pg_status pg_plan_launch(pg_handle plan, pg_handle stream, const pg_view* workspace,
                         const char* label);

/* Kernels. There is a view for each pointer; a null one leaves the packed address as it is. */
pg_status pg_launch(const pg_launcher* launcher, int device, const char* packed,
                    const pg_view** views, const pg_index_rule* rule, pg_handle stream,
                    const char* label, uint64_t* result);
/* The launch runs on `side`, but takes its place in the order of `stream` and shares its faults. */
pg_status pg_launch_aside(const pg_launcher* launcher, int device, const char* packed,
                          const pg_view** views, pg_handle stream, pg_handle side,
                          const char* label);
/* The device whose array or buffer holds an address, or -1. */
pg_status pg_device_at(uintptr_t address, int* device);

/* Graphs. Closing one ends its capture, if need be. The labels are those of its launches. */
pg_status pg_capture_begin(int device, pg_handle stream, pg_handle* graph);
pg_status pg_capture_end(pg_handle graph, const char*** labels, size_t* count);
/* Counts the storages of the tensors that it uses, and gives as many as there is room for. */
pg_status pg_graph_storages(pg_handle graph, void** storages, size_t room, size_t* count);
pg_status pg_graph_launch(pg_handle graph, pg_handle stream, const char* label);

/* Tiling pipelines. In a launch, a view without a block stands for the tiling's slot. */
pg_status pg_pipeline_create(int device, pg_handle aicpu_stream, size_t depth, bool on_host,
                             pg_handle* pipeline);
pg_status pg_pipeline_launch(pg_handle pipeline, pg_handle core_stream, size_t tiling_bytes,
                             bool tiling_has_pointers, int tag, const pg_launcher* tiler,
                             const char* tiler_packed, const pg_view** tiler_views,
                             const char* tiler_label, const pg_launcher* kernel, const char* packed,
                             const pg_view** views, const char* label);
/* Waits for the latest tiling, and gives at most `bytes` of it and its launch's tag, or 0. */
pg_status pg_pipeline_read(pg_handle pipeline, void* tiling, size_t bytes, int* tag);
/* Waits for the stream of the latest core kernel, and raises its faults. */
pg_status pg_pipeline_wait(pg_handle pipeline, double seconds);
/* Waits for the latest core kernel, unless a stream was given up on. */
pg_status pg_pipeline_finish(pg_handle pipeline);

/* Observers of all threads' work. A timer given a stream times that stream from start to stop. */
pg_status pg_timer_create(int device, pg_handle stream, pg_handle* observer);
pg_status pg_tracer_create(pg_handle* observer);
pg_status pg_observer_start(pg_handle observer);
pg_status pg_observer_stop(pg_handle observer);
/* Synchronises the streams that it has seen, unless they were given up on. */
pg_status pg_observer_wait(pg_handle observer);
/* The text lasts until this thread's next report. */
pg_status pg_observer_report(pg_handle observer, const char** json);

#ifdef __cplusplus
}
#endif

#endif
