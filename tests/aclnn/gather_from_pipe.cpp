// Runs the gathers that large_gathers.py sends, for a CPU on which Python does not run.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_gather.h"

namespace {

struct Header {
  int64_t item_size, index_size, table_rows, table_columns, stored_columns;
  int64_t rows, columns, dim, margin;
};

void check(int status) {
  if (status == ACL_SUCCESS) return;
  const char* text = aclGetRecentErrMsg();
  std::fprintf(stderr, "status %d: %s\n", status, text ? text : "");
  std::exit(EXIT_FAILURE);
}

struct Buffer {
  explicit Buffer(size_t bytes) : host(bytes) {
    if (bytes) check(aclrtMalloc(&device, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  }
  ~Buffer() {
    if (device) check(aclrtFree(device));
  }
  void upload() {
    check(aclrtMemcpy(device, host.size(), host.data(), host.size(), ACL_MEMCPY_HOST_TO_DEVICE));
  }
  void receive() {
    check(std::fread(host.data(), host.size(), 1, stdin) != 1);
    upload();
  }
  void send() {
    check(aclrtMemcpy(host.data(), host.size(), device, host.size(), ACL_MEMCPY_DEVICE_TO_HOST));
    check(std::fwrite(host.data(), host.size(), 1, stdout) != 1);
  }
  aclTensor* view(int64_t item_size, const int64_t (&shape)[2], const int64_t (&strides)[2],
                  int64_t offset = 0) {
    const aclDataType type = item_size == 1 ? ACL_UINT8 : item_size == 4 ? ACL_INT32 : ACL_INT64;
    const int64_t count = host.size() / item_size;
    return aclCreateTensor(shape, 2, type, strides, offset, ACL_FORMAT_ND, &count, 1, device);
  }

  std::vector<char> host;
  void* device = nullptr;
};

void gather(const Header& h, aclrtStream stream) {
  const int64_t pitch = h.columns + 2 * h.margin;
  Buffer table(h.table_rows * h.table_columns * h.item_size);
  Buffer stored(h.rows * h.stored_columns * h.index_size), whole(h.rows * pitch * h.item_size);
  table.receive();
  stored.receive();
  whole.upload();
  aclTensor* self = table.view(h.item_size, {h.table_rows, h.table_columns}, {h.table_columns, 1});
  aclTensor* index =
      stored.view(h.index_size, {h.rows, h.columns}, {h.stored_columns, h.stored_columns > 1});
  aclTensor* out = whole.view(h.item_size, {h.rows, h.columns}, {pitch, 1}, h.margin);

  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  check(aclnnGatherGetWorkspaceSize(self, h.dim, index, out, &size, &executor));
  const Buffer workspace(size);
  check(aclnnGather(workspace.device, size, executor, stream));
  const bool failed = aclrtSynchronizeStream(stream) != ACL_SUCCESS;
  std::putchar(failed ? 'F' : 'S');
  if (!failed) whole.send();
  std::fflush(stdout);
  for (aclTensor* tensor : {self, index, out}) check(aclDestroyTensor(tensor));
}

}  // namespace

int main() {
  check(aclInit(nullptr));
  check(aclrtSetDevice(0));
  aclrtStream stream = nullptr;
  check(aclrtCreateStream(&stream));
  for (Header header; std::fread(&header, sizeof header, 1, stdin) == 1;) gather(header, stream);
  check(aclrtDestroyStream(stream));
  check(aclrtResetDevice(0));
  check(aclFinalize());
}
