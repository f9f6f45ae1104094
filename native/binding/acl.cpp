#include "acl.h"

#include <dlfcn.h>

#include <cstring>

namespace pg {

AclTable acl;

std::string take_error_text() {
  const char* text = acl.aclGetRecentErrMsg();
  return text ? text : "";
}

bool is_device_fault(int code) {
  const auto within = [code](int first, int last) { return code >= first && code <= last; };
  return code == ACL_ERROR_RT_TASK_TIMEOUT || code == ACL_ERROR_RT_TS_ERROR ||
         within(ACL_ERROR_RT_DEVICE_TASK_ABORT, ACL_ERROR_RT_STREAM_ABORT) ||
         within(ACL_ERROR_RT_LOST_HEARTBEAT, ACL_ERROR_RT_MODEL_EXECUTE) ||
         within(ACL_ERROR_RT_SYS_DMA, ACL_ERROR_RT_AICPU_EXCEPTION) ||
         within(ACL_ERROR_RT_VECTOR_CORE_TIMEOUT, ACL_ERROR_RT_VECTOR_CORE_TRAP_EXCEPTION) ||
         within(ACL_ERROR_RT_AICORE_TRAP_READ_OVERFLOW,
                ACL_ERROR_RT_VECTOR_CORE_TRAP_WRITE_OVERFLOW) ||
         within(ACL_ERROR_RT_FFTS_PLUS_TIMEOUT, ACL_ERROR_RT_FFTS_PLUS_TRAP_EXCEPTION) ||
         within(ACL_ERROR_RT_DEVICE_MEM_ERROR, ACL_ERROR_RT_SUSPECT_REMOTE_ERROR);
}

}  // namespace pg

void* pg_dlopen(const char* path, bool global_symbols, bool only_if_loaded, const char** error) {
  thread_local std::string text;
  const int scope = global_symbols ? RTLD_GLOBAL : RTLD_LOCAL;
  void* library = dlopen(path, RTLD_LAZY | scope | (only_if_loaded ? RTLD_NOLOAD : 0));
  const char* reason = dlerror();
  text = reason ? reason : "";
  *error = text.c_str();
  return library;
}

void* pg_dlsym(void* library, const char* name) { return dlsym(library, name); }

const char* pg_library_of(void* symbol) {
  Dl_info info;
  return dladdr(symbol, &info) && info.dli_fname ? info.dli_fname : "";
}

bool pg_bind(const char* name, void* function) {
#define PG_BIND(entry)                                                   \
  if (std::strcmp(name, #entry) == 0) {                                  \
    pg::acl.entry = reinterpret_cast<decltype(pg::acl.entry)>(function); \
    found = true;                                                        \
  }
  bool found = false;
  PG_ACL_FUNCTIONS(PG_BIND)
#undef PG_BIND
  return found;
}
