// Makes an operator's kernel a program that prints the tiling structs which it reads or registers.
// It follows compiler/describe.inc.
struct pg_noted {
  const char* pg_written;
  unsigned pg_id;
  void (*pg_into)(pg_rows&);
  const pg_noted* pg_next;
};
static const pg_noted* pg_first;

template <class pg_T> constexpr unsigned pg_id_of() {
  unsigned pg_hash = 0;
  for (const char* pg_c = __PRETTY_FUNCTION__; *pg_c; ++pg_c) pg_hash = pg_hash * 31 + *pg_c;
  return pg_hash >> 1;
}

// Naming pg_done is enough for it to be initialised before main, even in code that never runs.
template <class pg_T, class pg_Name> struct pg_note {
  static bool pg_add_it() {
    static const pg_noted pg_it{pg_Name::pg_text(), pg_id_of<pg_T>(), pg_describe<pg_T>::pg_into,
                                pg_first};
    return (pg_first = &pg_it);
  }
  static inline const bool pg_done = pg_add_it();
};

#define PG_NOTE_AS(number, ...)                                                           \
  struct pg_name_##number { static const char* pg_text() { return #__VA_ARGS__; } };      \
  [[maybe_unused]] static const bool* pg_use_##number =                                   \
      &pg_note<__VA_ARGS__, pg_name_##number>::pg_done
#define PG_NOTE(number, ...) PG_NOTE_AS(number, __VA_ARGS__)
#define PYACL_NOTE_REGISTERED(...) PG_NOTE(__COUNTER__, __VA_ARGS__)

// The ids that reach this section are those of the branches that the key leaves in the kernel.
#define PYACL_NOTE_READ(...)                                                 \
  PYACL_NOTE_REGISTERED(__VA_ARGS__);                                        \
  if constexpr (!::pyacl::kIsInstrumented) {                                 \
    constexpr unsigned pg_id = pg_id_of<__VA_ARGS__>();                      \
    asm volatile(".pushsection pg_read,\"a\"\n.balign 4\n.long %c0\n.popsection" : : "i"(pg_id)); \
  }
extern "C" [[gnu::weak]] const unsigned __start_pg_read[], __stop_pg_read[];

int main() {
  for (const pg_noted* pg_it = pg_first; pg_it; pg_it = pg_it->pg_next) {
    bool pg_is_read = false;
    for (const unsigned* pg_at = __start_pg_read; pg_at != __stop_pg_read; ++pg_at) {
      pg_is_read |= *pg_at == pg_it->pg_id;
    }
    __builtin_printf("noted\t%s\t0\t%d\n", pg_it->pg_written, pg_is_read);
    pg_rows pg_counted{nullptr, 0, 0};
    pg_it->pg_into(pg_counted);
    pg_rows pg_out{new pg_row[pg_counted.pg_count], pg_counted.pg_count, 0};
    pg_it->pg_into(pg_out);
    for (const pg_row* pg_r = pg_out.pg_data; pg_r != pg_out.pg_data + pg_out.pg_count; ++pg_r) {
      __builtin_printf("%s\t%s\t%lu\t%lu\n", pg_r->pg_kind, pg_r->pg_text, pg_r->pg_size,
                       pg_r->pg_number);
    }
    delete[] pg_out.pg_data;
  }
}
