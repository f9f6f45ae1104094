// An ordinary ACL program: aclnnGather in its two stages, along each axis of a 3 x 3 matrix.
//
//   pyacl-gather cc examples/gather.cpp -o gather && ./gather
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "acl/acl.h"
#include "aclnnop/aclnn_gather.h"

#define CHECK(call) check((call), #call)

namespace {

void check(int status, const char* call) {
  if (status == ACL_SUCCESS) return;
  const char* text = aclGetRecentErrMsg();
  std::fprintf(stderr, "%s failed with %d\n%s\n", call, status, text ? text : "");
  std::exit(EXIT_FAILURE);
}

struct Matrix {
  void* data = nullptr;
  aclTensor* tensor = nullptr;
};

template <class T, size_t Rows, size_t Columns>
Matrix upload(const T (&values)[Rows][Columns], aclDataType type) {
  Matrix matrix;
  CHECK(aclrtMalloc(&matrix.data, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST));
  CHECK(aclrtMemcpy(matrix.data, sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE));
  const int64_t shape[] = {Rows, Columns};
  const int64_t strides[] = {Columns, 1};  // In elements.
  matrix.tensor = aclCreateTensor(shape, 2, type, strides, 0, ACL_FORMAT_ND, shape, 2, matrix.data);
  check(matrix.tensor ? ACL_SUCCESS : ACL_ERROR_FAILURE, "aclCreateTensor");
  return matrix;
}

void gather(const Matrix& self, int64_t dim, const Matrix& index, Matrix& out, aclrtStream stream) {
  // Stage one checks the arguments and plans the work.
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  CHECK(aclnnGatherGetWorkspaceSize(self.tensor, dim, index.tensor, out.tensor, &size, &executor));
  void* workspace = nullptr;
  if (size > 0) CHECK(aclrtMalloc(&workspace, size, ACL_MEM_MALLOC_HUGE_FIRST));

  // Stage two queues the work and frees the executor. Neither aclrtFree nor aclrtMemcpy would wait.
  CHECK(aclnnGather(workspace, size, executor, stream));
  CHECK(aclrtSynchronizeStream(stream));
  if (workspace) CHECK(aclrtFree(workspace));
}

void release(const Matrix& matrix) {
  CHECK(aclDestroyTensor(matrix.tensor));
  CHECK(aclrtFree(matrix.data));
}

}  // namespace

int main() {
  CHECK(aclInit(nullptr));
  CHECK(aclrtSetDevice(0));
  aclrtStream stream = nullptr;
  CHECK(aclrtCreateStream(&stream));

  const float values[3][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
  const int64_t positions[2][2] = {{0, 2}, {1, 0}};
  float result[2][2] = {};
  const Matrix self = upload(values, ACL_FLOAT);
  const Matrix index = upload(positions, ACL_INT64);
  Matrix out = upload(result, ACL_FLOAT);

  for (int dim = 0; dim < 2; ++dim) {
    gather(self, dim, index, out, stream);
    CHECK(aclrtMemcpy(result, sizeof result, out.data, sizeof result, ACL_MEMCPY_DEVICE_TO_HOST));
    std::printf("dim %d: [[%g, %g], [%g, %g]]\n", dim, result[0][0], result[0][1], result[1][0],
                result[1][1]);
  }

  release(out);
  release(index);
  release(self);
  CHECK(aclrtDestroyStream(stream));
  CHECK(aclrtResetDevice(0));
  CHECK(aclFinalize());
}
