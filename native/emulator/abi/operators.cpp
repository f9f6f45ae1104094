// The two stages of each operator.
#include "abi/guard.h"
#include "aclnnop/aclnn_abs.h"
#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_embedding.h"
#include "aclnnop/aclnn_gather.h"
#include "aclnnop/aclnn_gather_nd.h"
#include "aclnnop/aclnn_gather_v2.h"
#include "aclnnop/aclnn_gather_v3.h"
#include "aclnnop/aclnn_index_select.h"
#include "aclnnop/aclnn_take.h"
#include "device/settings.h"
#include "ops/elementwise.h"
#include "ops/gather.h"

using namespace emu;

namespace {

struct Parameter {
  const char* name;
  const aclTensor* handle;
};

// What every stage one is called with, beside its operands.
struct StageOne {
  const char* function;
  const char* operator_name;
  uint64_t* workspace_size;
  aclOpExecutor** executor;

  // The output comes last. `make_plan` gets the tensors once none is null or stale.
  template <size_t kCount, class Planner>
  aclnnStatus plan(const Parameter (&parameters)[kCount], Planner make_plan) const {
    return abi::guarded(function, [&] {
      begin_operator_call();
      abi::non_null(workspace_size, "workspaceSize", ACLNN_ERR_PARAM_NULLPTR);
      abi::non_null(executor, "executor", ACLNN_ERR_PARAM_NULLPTR);
      Argument tensors[kCount];
      for (size_t i = 0; i < kCount; ++i) {
        tensors[i] = argument(parameters[i].name, parameters[i].handle);
      }
      std::unique_ptr<OperatorPlan> made = make_plan(tensors);
      *workspace_size = made->workspace_bytes;
      *executor = new_executor(operator_name, std::move(made), tensors, kCount);
    });
  }

  template <class Planner, class... Attributes>
  aclnnStatus gather(const Parameter (&parameters)[3], Planner make_plan,
                     Attributes... attributes) const {
    return plan(parameters, [&](const Argument* tensors) {
      return make_plan(GatherOperands{chip(), tensors[0], tensors[1], tensors[2]}, attributes...);
    });
  }
};

aclnnStatus stage_two(const char* function, void* workspace, uint64_t workspace_size,
                      const aclOpExecutor* executor, aclrtStream stream) {
  const aclnnStatus status = abi::guarded(
      function, [&] { launch(function, workspace, workspace_size, executor, stream); });
  if (status != ACLNN_SUCCESS && !abi::is_forked_child()) discard_if_one_shot(executor);
  return status;
}

}  // namespace

aclnnStatus aclnnGatherGetWorkspaceSize(const aclTensor* self, int64_t dim, const aclTensor* index,
                                        aclTensor* out, uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnGather", size, executor};
  return stage.gather({{"self", self}, {"index", index}, {"out", out}}, plan_gather, dim);
}

aclnnStatus aclnnGather(void* workspace, uint64_t size, aclOpExecutor* executor,
                        aclrtStream stream) {
  return stage_two(__func__, workspace, size, executor, stream);
}

aclnnStatus aclnnGatherV2GetWorkspaceSize(const aclTensor* self, int64_t dim,
                                          const aclTensor* index, aclTensor* out, uint64_t* size,
                                          aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnGatherV2", size, executor};
  return stage.gather({{"self", self}, {"index", index}, {"out", out}}, plan_gather_v2, dim);
}

aclnnStatus aclnnGatherV2(void* workspace, uint64_t size, aclOpExecutor* executor,
                          aclrtStream stream) {
  return stage_two(__func__, workspace, size, executor, stream);
}

aclnnStatus aclnnGatherV3GetWorkspaceSize(const aclTensor* self, int64_t dim,
                                          const aclTensor* index, int64_t batch_dims, int64_t mode,
                                          aclTensor* out, uint64_t* size,
                                          aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnGatherV3", size, executor};
  return stage.gather({{"self", self}, {"index", index}, {"out", out}},
                      [&](const GatherOperands& given) {
                        abi::require_release_9();
                        return plan_gather_v3(given, dim, batch_dims, mode);
                      });
}

aclnnStatus aclnnGatherV3(void* workspace, uint64_t size, aclOpExecutor* executor,
                          aclrtStream stream) {
  return stage_two(__func__, workspace, size, executor, stream);
}

aclnnStatus aclnnIndexSelectGetWorkspaceSize(const aclTensor* self, int64_t dim,
                                             const aclTensor* index, aclTensor* out, uint64_t* size,
                                             aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnIndexSelect", size, executor};
  return stage.gather({{"self", self}, {"index", index}, {"out", out}}, plan_index_select, dim);
}

aclnnStatus aclnnIndexSelect(void* workspace, uint64_t size, aclOpExecutor* executor,
                             aclrtStream stream) {
  return stage_two(__func__, workspace, size, executor, stream);
}

aclnnStatus aclnnTakeGetWorkspaceSize(const aclTensor* self, const aclTensor* index, aclTensor* out,
                                      uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnTake", size, executor};
  return stage.gather({{"self", self}, {"index", index}, {"out", out}}, plan_take);
}

aclnnStatus aclnnTake(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) {
  return stage_two(__func__, workspace, size, executor, stream);
}

aclnnStatus aclnnEmbeddingGetWorkspaceSize(const aclTensor* weight, const aclTensor* indices,
                                           const aclTensor* out, uint64_t* size,
                                           aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnEmbedding", size, executor};
  return stage.gather({{"weight", weight}, {"indices", indices}, {"out", out}}, plan_embedding);
}

aclnnStatus aclnnEmbedding(void* workspace, uint64_t size, aclOpExecutor* executor,
                           aclrtStream stream) {
  return stage_two(__func__, workspace, size, executor, stream);
}

aclnnStatus aclnnGatherNdGetWorkspaceSize(const aclTensor* self, const aclTensor* indices,
                                          bool wraps_negative, aclTensor* out, uint64_t* size,
                                          aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnGatherNd", size, executor};
  return stage.gather({{"self", self}, {"indices", indices}, {"out", out}}, plan_gather_nd,
                      wraps_negative);
}

aclnnStatus aclnnGatherNd(void* workspace, uint64_t size, aclOpExecutor* executor,
                          aclrtStream stream) {
  return stage_two(__func__, workspace, size, executor, stream);
}

aclnnStatus aclnnAbsGetWorkspaceSize(const aclTensor* self, aclTensor* out, uint64_t* size,
                                     aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnAbs", size, executor};
  return stage.plan({{"self", self}, {"out", out}}, [](const Argument* tensors) {
    return plan_abs(chip(), tensors[0], tensors[1]);
  });
}

aclnnStatus aclnnAbs(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) {
  return stage_two(__func__, workspace, size, executor, stream);
}

aclnnStatus aclnnAddGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                     const aclScalar* alpha, aclTensor* out, uint64_t* size,
                                     aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnAdd", size, executor};
  return stage.plan({{"self", self}, {"other", other}, {"out", out}}, [&](const Argument* tensors) {
    const auto scale = registry<aclScalar>().get(alpha, "alpha");
    return plan_add(chip(), tensors[0], tensors[1], *scale, tensors[2]);
  });
}

aclnnStatus aclnnAdd(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) {
  return stage_two(__func__, workspace, size, executor, stream);
}
