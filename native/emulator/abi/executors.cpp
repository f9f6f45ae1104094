// What can be done to an executor between the two stages.
#include "abi/guard.h"
#include "ops/framework/executor.h"

using namespace emu;

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return abi::guarded(__func__, [&] { make_repeatable(executor); });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  return abi::guarded(__func__, [&] { registry<aclOpExecutor>().remove(executor, "executor"); });
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, const size_t index, aclTensor* tensor,
                                  void* address) {
  return abi::guarded(__func__,
                      [&] { set_address(executor, Numbering::kInputs, index, tensor, address); });
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, const size_t index, aclTensor* tensor,
                                   void* address) {
  return abi::guarded(__func__,
                      [&] { set_address(executor, Numbering::kOutputs, index, tensor, address); });
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, const size_t index, aclTensor* tensor,
                             void* address) {
  return abi::guarded(__func__,
                      [&] { set_address(executor, Numbering::kAll, index, tensor, address); });
}

aclnnStatus aclSetDynamicInputTensorAddr(aclOpExecutor* executor, size_t index, const size_t member,
                                         aclTensorList* list, void* address) {
  return abi::guarded(__func__, [&] {
    set_member_address(executor, Numbering::kInputs, index, member, list, address);
  });
}

aclnnStatus aclSetDynamicOutputTensorAddr(aclOpExecutor* executor, size_t index,
                                          const size_t member, aclTensorList* list, void* address) {
  return abi::guarded(__func__, [&] {
    set_member_address(executor, Numbering::kOutputs, index, member, list, address);
  });
}

aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t index, const size_t member,
                                    aclTensorList* list, void* address) {
  return abi::guarded(__func__, [&] {
    set_member_address(executor, Numbering::kAll, index, member, list, address);
  });
}

// The older spellings.
extern "C"
    [[gnu::alias("aclSetInputTensorAddr")]] decltype(aclSetInputTensorAddr) AclSetInputTensorAddr;
extern "C" [[gnu::alias(
    "aclSetOutputTensorAddr")]] decltype(aclSetOutputTensorAddr) AclSetOutputTensorAddr;
extern "C" [[gnu::alias("aclSetTensorAddr")]] decltype(aclSetTensorAddr) AclSetTensorAddr;
extern "C" [[gnu::alias("aclSetDynamicInputTensorAddr")]] decltype(aclSetDynamicInputTensorAddr)
    AclSetDynamicInputTensorAddr;
extern "C" [[gnu::alias("aclSetDynamicOutputTensorAddr")]] decltype(aclSetDynamicOutputTensorAddr)
    AclSetDynamicOutputTensorAddr;
extern "C" [[gnu::alias(
    "aclSetDynamicTensorAddr")]] decltype(aclSetDynamicTensorAddr) AclSetDynamicTensorAddr;
