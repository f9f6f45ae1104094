// Calls the package's operators through the C API. The argument names a scenario.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "acl/acl.h"
#include "aclnn_affine.h"
#include "aclnn_positives.h"
#include "aclnn_scale_all.h"
#include "aclnnop/aclnn_gather.h"

using Floats = std::vector<float>;
using Dims = std::vector<int64_t>;

#define REQUIRE(condition) require(condition, __LINE__, "")
#define OK(call) REQUIRE((call) == 0)
#define REFUSED(call, code, words) refused(call, code, words, __LINE__)

void require(bool holds, int line, const std::string& text) {
  if (holds) return;
  const char* unread = aclGetRecentErrMsg();
  std::printf("line %d: %s%s\n", line, text.c_str(), unread ? unread : "");
  std::exit(1);
}

void refused(int status, int code, const char* words, int line) {
  const char* unread = aclGetRecentErrMsg();
  const std::string text = std::to_string(status) + " " + (unread ? unread : "");
  require(status == code && text.find(words) != text.npos, line, text);
}

aclrtStream stream;
uint64_t size;
aclOpExecutor* executor;
std::vector<void*> allocations;

void* allocate(size_t bytes) {
  void* memory = nullptr;
  if (bytes) OK(aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  return allocations.emplace_back(memory);
}

void* upload(const Floats& values) {
  const size_t bytes = values.size() * sizeof(float);
  void* memory = allocate(bytes);
  OK(aclrtMemcpy(memory, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  return memory;
}

template <class T = float>
std::vector<T> download(const void* memory, size_t count) {
  OK(aclrtSynchronizeStream(stream));
  std::vector<T> values(count);
  const size_t bytes = count * sizeof(T);
  OK(aclrtMemcpy(values.data(), bytes, memory, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
  return values;
}

aclTensor* view(void* data, Dims shape, Dims strides = {}, int64_t offset = 0,
                aclDataType dtype = ACL_FLOAT, aclFormat format = ACL_FORMAT_ND) {
  const int64_t storage = 64;
  return aclCreateTensor(shape.data(), shape.size(), dtype, strides.empty() ? nullptr : &strides[0],
                         offset, format, &storage, 1, data);
}

aclTensorList* list(std::vector<aclTensor*> members) {
  return aclCreateTensorList(members.data(), members.size());
}

aclScalar* scalar(int32_t value) { return aclCreateScalar(&value, ACL_INT32); }

aclScalarList* scalars(int32_t first, int32_t second) {
  const aclScalar* members[] = {scalar(first), scalar(second)};
  return aclCreateScalarList(members, 2);
}

int plan_doubling(aclTensor* x, aclTensor* y) {
  return aclnnAffineGetWorkspaceSize(x, nullptr, scalar(2), nullptr, 0, nullptr, y, &size,
                                     &executor);
}

template <class StageTwo>
int run(StageTwo stage_two) {
  return stage_two(allocate(size), size, executor, stream);
}

void plain() {
  void *x = upload({9, 1, 2, 3}), *y = upload({0, 0, 0, 0});
  aclTensor *from = view(x, {1, 1, 3}, {}, 1, ACL_FLOAT, ACL_FORMAT_NCL), *to = view(y, {3});
  const int64_t values[] = {10, 20};
  const aclIntArray* shifts = aclCreateIntArray(values, 2);
  OK(aclnnAffineGetWorkspaceSize(from, view(upload({1, 0, -1}), {3}), scalar(2), shifts, 0.5,
                                 nullptr, to, &size, &executor));
  REQUIRE(size == 0);
  OK(aclDestroyTensor(from) + aclDestroyTensor(to) + aclDestroyIntArray(shifts));
  OK(run(aclnnAffine));
  REQUIRE(download(y, 4) == (Floats{33.5, 34.5, 35.5, 0}));
  REFUSED(run(aclnnAffine), 161002, "executor is not a live");
}

void bad_arguments() {
  void* data = upload({1, 2, 3, 4});
  aclTensor *x = view(data, {2}), *y = view(allocate(8), {2});
  REFUSED(plan_doubling(nullptr, y), 161001, "x is NULL");
  REFUSED(plan_doubling(x, nullptr), 161001, "out is NULL");
  REFUSED(aclnnAffineGetWorkspaceSize(x, x, nullptr, nullptr, 0, nullptr, y, &size, &executor),
          161001, "scale is NULL");
  REFUSED(aclnnAffineGetWorkspaceSize(x, x, scalar(1), nullptr, 0, nullptr, y, nullptr, &executor),
          161001, "workspaceSize is NULL");
  REFUSED(plan_doubling(view(data, {2}, {}, 0, ACL_FLOAT, ACL_FORMAT_FRACTAL_NZ), y), 161002,
          "x is float32 in format 29");
  REFUSED(plan_doubling(view(data, {-2}), y), 161002, "negative");
  REFUSED(plan_doubling(view(data, {1ll << 40, 1ll << 40}), y), 161002, "no memory is that large");
  REFUSED(plan_doubling(view(data, {2}, {2}), y), 561000, "neither AutoContiguous()");
  REFUSED(plan_doubling(x, view(data, {2}, {2})), 161002, "y is not contiguous");
  const auto scale_all = [](aclTensorList* both) {
    return aclnnScaleAllGetWorkspaceSize(both, scalars(1, 2), both, &size, &executor);
  };
  REFUSED(scale_all(list({x, nullptr})), 161001, "xsRef[1] is NULL");
  REFUSED(scale_all(list({x, view(data, {2}, {}, 0, ACL_INT32)})), 161002, "xs[1] is int32");
  REFUSED(scale_all(list(std::vector(257, x))), 161002, "the most is 256");

  char other_key[] = "other key";
  REFUSED(aclnnAffineGetWorkspaceSize(x, x, scalar(1), nullptr, 0, other_key, y, &size, &executor),
          561003, "tiling key 5 on ascend950. It has keys such as 1");

  REFUSED(aclnnAffine(nullptr, 0, nullptr, stream), 161001, "executor is NULL");
  OK(plan_doubling(x, y));
  REFUSED(run(aclnnScaleAll), 161002, "planned for Affine");
  OK(plan_doubling(x, y));
  REFUSED(run(aclnnGather), 161002, "planned for Affine");
  char quirk[] = "workspace";
  OK(aclnnAffineGetWorkspaceSize(x, nullptr, scalar(1), nullptr, 0, quirk, y, &size, &executor));
  OK(aclSetAclOpExecutorRepeatable(executor));
  REQUIRE(size == (16 << 20) + 8);
  REFUSED(aclnnAffine(nullptr, size, executor, stream), 161001, "workspace is NULL");
  REFUSED(aclnnAffine(data, 16, executor, stream), 161002, "stage one asked for 16777224");
  OK(aclnnAffine(data, size, executor, stream));
  REFUSED(aclrtSynchronizeStream(stream), 507035, "workspace");
}

void values_on_the_device() {
  void* y = allocate(8);
  aclTensor* x = view(upload({1, 2}), {2});
  aclTensor* shifts = view(upload({0, 0}), {1}, {}, 0, ACL_INT64);
  const auto plan = [&](std::string quirk) {
    return aclnnAffineTensorGetWorkspaceSize(x, nullptr, scalar(3), shifts, 0, quirk.data(),
                                             view(y, {2}), &size, &executor);
  };
  REFUSED(plan("none"), 561002, "shifts");
  OK(plan("blind"));
  OK(run(aclnnAffine));
  REQUIRE(download(y, 2) == (Floats{3, 6}));
}

void moved_tensors() {
  void *first = allocate(8), *second = allocate(8), *third = allocate(8);
  aclTensor *x = view(upload({1, 2}), {2}), *y = view(first, {2});
  OK(plan_doubling(x, y));
  OK(aclSetAclOpExecutorRepeatable(executor));
  OK(run(aclnnAffine));
  OK(aclSetOutputTensorAddr(executor, 0, y, second));
  OK(aclSetInputTensorAddr(executor, 0, view(nullptr, {2}, {}, 1), upload({0, 3, 4})));
  OK(run(aclnnAffine));
  OK(aclSetTensorAddr(executor, 4, y, third));
  OK(aclSetRawTensorAddr(y, first));  // The executor has the address, and not the descriptor.
  OK(run(aclnnAffine));
  REFUSED(aclSetTensorAddr(executor, 1, y, third), 161002, "bias, which was absent");
  REFUSED(aclSetTensorAddr(executor, 2, y, third), 161002, "scale, whose values are on the host");
  REFUSED(aclSetTensorAddr(executor, 5, y, third), 161002, "only 5 such tensors");
  OK(aclDestroyAclOpExecutor(executor));
  REQUIRE(download(first, 2) == (Floats{2, 4}));
  REQUIRE(download(second, 2) == (Floats{6, 8}));
  REQUIRE(download(third, 2) == (Floats{6, 8}));
}

void moved_members() {
  void *a = upload({1, 2}), *b = upload({3}), *c = upload({5}), *d = upload({7, 8});
  void *old_a = allocate(8), *old_b = allocate(4), *old_c = allocate(4), *old_d = allocate(8);
  aclTensorList* xs = list({view(a, {2}), view(b, {1})});
  aclTensorList* olds = list({view(old_a, {2}), view(old_b, {1})});
  OK(aclnnScaleAllGetWorkspaceSize(xs, scalars(2, 10), olds, &size, &executor));
  OK(aclSetAclOpExecutorRepeatable(executor));
  OK(run(aclnnScaleAll));
  OK(aclSetDynamicInputTensorAddr(executor, 0, 1, xs, c));
  OK(aclSetDynamicOutputTensorAddr(executor, 1, 1, olds, old_c));
  OK(aclSetDynamicTensorAddr(executor, 0, 0, xs, d));
  OK(aclSetTensorAddr(executor, 5, view(nullptr, {2}), old_d));  // Behind xs, factors and xs again.
  OK(run(aclnnScaleAll));
  REFUSED(aclSetDynamicInputTensorAddr(executor, 0, 2, xs, c), 161002, "only 2 tensors");
  REFUSED(aclSetDynamicTensorAddr(executor, 4, 0, xs, c), 161002, "only 4 such parameters");
  OK(aclDestroyAclOpExecutor(executor));
  REQUIRE(download(a, 2) == (Floats{2, 4}) && download(old_a, 2) == (Floats{1, 2}));
  REQUIRE(download(b, 1) == Floats{30} && download(old_b, 1) == Floats{3});
  REQUIRE(download(c, 1) == Floats{50} && download(old_c, 1) == Floats{5});
  REQUIRE(download(d, 2) == (Floats{14, 16}) && download(old_d, 2) == (Floats{7, 8}));
}

void strided_views() {
  void *a = upload({1, 2, 3, 4, 5, 6}), *b = upload({1, 2, 3, 4, 5, 6});
  void *old_a = allocate(24), *old_b = allocate(16);
  OK(aclnnScaleAllGetWorkspaceSize(list({view(a, {3, 2}, {1, 3}), view(b, {2, 2}, {3, 1}, 1)}),
                                   scalars(2, 10), list({view(old_a, {3, 2}), view(old_b, {2, 2})}),
                                   &size, &executor));
  OK(run(aclnnScaleAll));
  REQUIRE(download(a, 6) == (Floats{2, 4, 6, 8, 10, 12}));
  REQUIRE(download(old_a, 6) == (Floats{1, 4, 2, 5, 3, 6}));
  REQUIRE(download(b, 6) == (Floats{1, 20, 30, 4, 50, 60}));
  REQUIRE(download(old_b, 4) == (Floats{2, 3, 5, 6}));
}

void computed_shape() {
  void *kept = allocate(12), *marks = allocate(6);
  aclTensor* values = view(kept, {3});
  OK(aclnnPositivesGetWorkspaceSize(view(upload({9, 1, 9, -2, 9, 3}), {3}, {2}, 1), values,
                                    view(marks, {3}, {}, 0, ACL_INT16), &size, &executor));
  OK(aclSetAclOpExecutorRepeatable(executor));
  OK(run(aclnnPositives));
  int64_t* shape;
  uint64_t rank;
  OK(aclGetViewShape(values, &shape, &rank));
  REQUIRE(rank == 1 && shape[0] == 2);
  delete[] shape;
  REQUIRE(download(kept, 2) == (Floats{1, 3}));
  REQUIRE(download<int16_t>(marks, 3) == (std::vector<int16_t>{1, -7, 1}));

  void* workspace = allocate(size);
  OK(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  REFUSED(aclnnPositives(workspace, size, executor, stream), 361001, "cannot be captured");
}

void threads() {
  aclrtContext context;
  OK(aclrtGetCurrentContext(&context));
  aclTensor* x = view(upload({1}), {1});
  void* y = allocate(4 * 64);
  std::vector<std::thread> callers;
  for (int first = 0; first < 64; first += 16) {
    callers.emplace_back([=] {
      OK(aclrtSetCurrentContext(context));
      for (int i = first; i < first + 16; ++i) {
        uint64_t bytes;
        aclOpExecutor* own;
        OK(aclnnAffineGetWorkspaceSize(x, nullptr, scalar(i), nullptr, 100 * i, nullptr,
                                       view(y, {1}, {}, i), &bytes, &own));
        OK(aclnnAffine(nullptr, 0, own, stream));
      }
    });
  }
  for (std::thread& caller : callers) caller.join();
  const Floats results = download(y, 64);
  for (int i = 0; i < 64; ++i) REQUIRE(results[i] == 101 * i);
}

void overrun() {
  char quirk[] = "long";
  OK(aclnnAffineGetWorkspaceSize(view(upload({1, 2, 3, 4}), {2}), nullptr, scalar(1), nullptr, 0,
                                 quirk, view(allocate(16), {2}), &size, &executor));
  OK(aclnnAffine(nullptr, 0, executor, stream));  // Blamed.
  OK(aclrtSynchronizeStream(stream));
}

// What stage one says, for a package that is damaged or a chip that it lacks.
void status() {
  const int code = plan_doubling(view(upload({1}), {1}), view(allocate(4), {1}));
  std::printf("%d %s", code, code ? aclGetRecentErrMsg() : "");
}

int main(int, char** argv) {
#define SCENARIO(name) \
  {                    \
    #name, name        \
  }
  const std::map<std::string, void (*)()> scenarios{
      SCENARIO(plain),         SCENARIO(bad_arguments),  SCENARIO(values_on_the_device),
      SCENARIO(moved_tensors), SCENARIO(moved_members),  SCENARIO(strided_views),
      SCENARIO(threads),       SCENARIO(computed_shape), SCENARIO(status),
      SCENARIO(overrun)};
  OK(aclInit(nullptr));
  OK(aclrtSetDevice(0));
  OK(aclrtCreateStream(&stream));
  scenarios.at(argv[1])();
  std::puts("passed");
}
