// Lets the compiler describe types. It comes before the user's source, includes nothing and names
// none of the toolkit's types. Every name has a prefix, because the user's macros apply here too.
struct pg_row {
  const char* pg_kind;
  const char* pg_text;
  unsigned long pg_size;
  unsigned long pg_number;
};

// Counts all rows, and keeps as many as fit.
struct pg_rows {
  pg_row* pg_data;
  unsigned long pg_room;
  unsigned long pg_count;
};

static inline void pg_add(pg_rows& pg_out, const char* pg_kind, const char* pg_text = "",
                          unsigned long pg_size = 0, unsigned long pg_number = 0) {
  if (pg_out.pg_count < pg_out.pg_room) {
    pg_out.pg_data[pg_out.pg_count] = pg_row{pg_kind, pg_text, pg_size, pg_number};
  }
  ++pg_out.pg_count;
}

template <class pg_T> struct pg_tag { typedef pg_T pg_type; };
template <class pg_T> static const char* pg_spelling() { return __PRETTY_FUNCTION__; }

// Defined after the user's source, with the names that it has.
template <class pg_T> static void pg_add_fields(pg_rows& pg_out);

template <class pg_T, bool = __is_enum(pg_T)> struct pg_plain : pg_tag<pg_T> {};
template <class pg_T> struct pg_plain<pg_T, true> : pg_tag<__underlying_type(pg_T)> {};

template <class pg_T, bool = __is_class(pg_T) || __is_union(pg_T)> struct pg_describe {
  static void pg_into(pg_rows& pg_out) {
    pg_add(pg_out, "scalar", pg_spelling<typename pg_plain<pg_T>::pg_type>(), sizeof(pg_T));
  }
};

template <class pg_T> struct pg_describe<pg_T, true> {
  static void pg_into(pg_rows& pg_out) {
    pg_add(pg_out, "struct", pg_spelling<pg_T>(), sizeof(pg_T), alignof(pg_T));
    if (!__is_trivially_copyable(pg_T)) pg_add(pg_out, "not plain");
    if (!__is_empty(pg_T)) pg_add(pg_out, "not empty");
    pg_add_fields<pg_T>(pg_out);
    pg_add(pg_out, "end");
  }
};

template <class pg_T> struct pg_describe<pg_T*, false> {
  static void pg_into(pg_rows& pg_out) {
    pg_add(pg_out, "pointer", pg_spelling<typename pg_plain<pg_T>::pg_type>());
  }
};

template <class pg_T> struct pg_describe<const pg_T*, false> {
  static void pg_into(pg_rows& pg_out) {
    pg_add(pg_out, "const pointer", pg_spelling<typename pg_plain<pg_T>::pg_type>());
  }
};

template <class pg_T, unsigned long pg_n> struct pg_describe<pg_T[pg_n], false> {
  static void pg_into(pg_rows& pg_out) {
    pg_add(pg_out, "array", "", 0, pg_n);
    pg_describe<pg_T>::pg_into(pg_out);
  }
};

// Deduction drops const and volatile.
template <class pg_T> pg_tag<pg_T> pg_unqualified(const volatile pg_T*);
template <class pg_T> struct pg_field_type : decltype(pg_unqualified((pg_T*)0)) {};
template <class pg_T> struct pg_field_type<pg_T* __restrict> : pg_tag<pg_T*> {};

// Member functions drop out, because there are no arrays of functions.
template <class pg_S, class pg_T, class pg_C>
static auto pg_add_field(pg_rows& pg_out, const char* pg_name, pg_T pg_C::*pg_member)
    -> decltype(void(sizeof(pg_T(*)[1]))) {
  alignas(pg_S) static char pg_storage[sizeof(pg_S)];
  const unsigned long pg_place = (unsigned long)&(((pg_S*)(void*)pg_storage)->*pg_member);
  pg_add(pg_out, "field", pg_name, 0, pg_place - (unsigned long)pg_storage);
  pg_describe<typename pg_field_type<pg_T>::pg_type>::pg_into(pg_out);
}

template <class... pg_T> struct pg_list {};
template <class... pg_T> pg_list<pg_T...> pg_parameters_of(void (*)(pg_T...));

template <int pg_n, class pg_L> struct pg_at;
template <class pg_T, class... pg_R> struct pg_at<0, pg_list<pg_T, pg_R...>> : pg_tag<pg_T> {};
template <int pg_n, class pg_T, class... pg_R>
struct pg_at<pg_n, pg_list<pg_T, pg_R...>> : pg_at<pg_n - 1, pg_list<pg_R...>> {};

// Each argument starts on a multiple of 8 bytes and of its own alignment.
template <class pg_T> static pg_T* pg_next(char*& pg_bytes) {
  const unsigned long pg_step = alignof(pg_T) > 8 ? alignof(pg_T) : 8;
  char* pg_start = pg_bytes + (pg_step - (unsigned long)pg_bytes % pg_step) % pg_step;
  pg_bytes = pg_start + sizeof(pg_T);
  return (pg_T*)(void*)pg_start;
}
