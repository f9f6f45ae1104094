// The entry points of _opproject/host_calls.py. Each request starts with a host library's path.
#include "device/handles.h"
#include "project/host/messages.h"
#include "project/host/running.h"
#include "register/tilingdata_base.h"

namespace emu::project {
namespace {

void write_class(Writer& write, const pyacl::op::TilingBytes& data) {
  const std::vector<optiling::FieldInfo> fields = data.GetFieldInfo();
  write(data.GetTilingClassName());
  write(data.GetDataSize());
  write(fields.size());
  for (const optiling::FieldInfo& field : fields) {
    const bool is_struct = field.kind == 'S';
    write(field.name_);
    write(is_struct ? field.structType_ : field.dtype_);
    write(field.offset);
    write(field.kind);
    write(field.element_bytes);
    write(*field.classType_ == '1' ? static_cast<int64_t>(field.arrSize_) : -1);
    if (!is_struct) continue;
    const char* const nested = reinterpret_cast<const char*>(&data) + field.distance;
    write_class(write, *reinterpret_cast<const pyacl::op::TilingBytes*>(nested));
  }
}

std::vector<int> indices_in(uint64_t mask) {
  std::vector<int> indices;
  for (; mask; mask &= mask - 1) indices.push_back(__builtin_ctzll(mask));
  return indices;
}

struct Reply : Writer {};

// The reply is a status, and then the answer or the error's text.
template <class Answer>
const char* reply_to(const char* request, size_t* size, Answer answer) noexcept {
  Reply reply;
  const auto refuse = [&](aclError code, std::string_view text) {
    reply.bytes.clear();
    reply(code);
    reply(text);
  };
  try {
    Reader read{{request, *size}};
    reply(ACL_SUCCESS);
    answer(load_host_library(read.text()), read, reply);
  } catch (const Error& error) {
    refuse(error.code, error.text);
  } catch (const std::exception& error) {
    refuse(ACL_ERROR_INTERNAL_ERROR, error.what());
  }
  const std::string& kept = (per_thread<Reply>() = std::move(reply)).bytes;
  *size = kept.size();
  return kept.data();
}

}  // namespace

// Each takes the request's size in `size`, and leaves the reply's there. A reply is good until the
// thread's next request.
extern "C" {

const char* pyaclEmuHostInfer(const char* request, size_t* size) {
  return reply_to(request, size, [](const HostLibrary& library, Reader& read, Writer& write) {
    for (const std::vector<Inferred>& output : infer(library, read_call(read))) {
      for (const Inferred& each : output) {
        write(each.shape);
        write(each.dtype);
        write(each.max_shape);
      }
    }
  });
}

const char* pyaclEmuHostTile(const char* request, size_t* size) {
  return reply_to(request, size, [](const HostLibrary& library, Reader& read, Writer& write) {
    const std::shared_ptr<const Tiling> tiling = tile(library, read_call(read));
    write(tiling->key);
    write(tiling->blocks);
    write(tiling->workspaces);
    write(tiling->dynamic_ub_bytes);
    write(tiling->data);
  });
}

const char* pyaclEmuHostValueInputs(const char* request, size_t* size) {
  return reply_to(request, size, [](const HostLibrary& library, Reader& read, Writer& write) {
    const std::string type = read.text();
    const HostOperator& op = operator_of(library, type, read.text());
    write(indices_in(op.inference_values));
    write(indices_in(op.tiling_values));
  });
}

const char* pyaclEmuHostTilingClasses(const char* request, size_t* size) {
  return reply_to(request, size, [](const HostLibrary& library, Reader&, Writer& write) {
    write(library.tiling_classes.size());
    for (const auto& entry : library.tiling_classes) {
      write(entry.first);
      run_host_code({kTilingFailed, "the tiling class of " + entry.first, library.handle}, [&] {
        write_class(write, *entry.second());
        return 0;
      });
    }
  });
}

}  // extern "C"
}  // namespace emu::project
