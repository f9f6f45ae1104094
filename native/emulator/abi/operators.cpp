// The two stages of each operator.
#include "abi/guard.h"
#include "aclnnop/aclnn_abs.h"
#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_cast.h"
#include "aclnnop/aclnn_embedding.h"
#include "aclnnop/aclnn_gather.h"
#include "aclnnop/aclnn_gather_nd.h"
#include "aclnnop/aclnn_gather_v2.h"
#include "aclnnop/aclnn_gather_v3.h"
#include "aclnnop/aclnn_index_select.h"
#include "aclnnop/aclnn_max_dim.h"
#include "aclnnop/aclnn_min_dim.h"
#include "aclnnop/aclnn_take.h"
#include "device/settings.h"
#include "ops/cast.h"
#include "ops/elementwise.h"
#include "ops/extremes.h"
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

  // `make_plan` gets the inputs and then the outputs, once none is null or stale.
  template <size_t kInputs, size_t kOutputs, class Planner>
  aclnnStatus plan(const Parameter (&inputs)[kInputs], const Parameter (&outputs)[kOutputs],
                   Planner make_plan) const {
    return abi::guarded(function, [&] {
      begin_operator_call();
      abi::non_null(workspace_size, "workspaceSize", ACLNN_ERR_PARAM_NULLPTR);
      abi::non_null(executor, "executor", ACLNN_ERR_PARAM_NULLPTR);
      Argument tensors[kInputs + kOutputs];
      Argument* next = tensors;
      for (const Parameter& input : inputs) *next++ = argument(input.name, input.handle);
      for (const Parameter& output : outputs) *next++ = argument(output.name, output.handle);
      std::unique_ptr<OperatorPlan> made = make_plan(tensors);
      *workspace_size = made->workspace_bytes;
      *executor = new_executor(operator_name, std::move(made), tensors, kInputs, kOutputs);
    });
  }

  template <class Planner, class... Attributes>
  aclnnStatus gather(const Parameter (&parameters)[3], Planner make_plan,
                     Attributes... attributes) const {
    return plan({parameters[0], parameters[1]}, {parameters[2]}, [&](const Argument* tensors) {
      return make_plan(GatherOperands{chip(), tensors[0], tensors[1], tensors[2]}, attributes...);
    });
  }

  aclnnStatus extreme(Extreme which, const aclTensor* self, int64_t dim, bool keepdim,
                      const aclTensor* out, const aclTensor* indices) const {
    return plan(
        {{"self", self}}, {{"out", out}, {"indices", indices}}, [&](const Argument* tensors) {
          return plan_extreme(chip(), which, tensors[0], dim, keepdim, tensors[1], tensors[2]);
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
  return stage.plan({{"self", self}}, {{"out", out}}, [](const Argument* tensors) {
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
  return stage.plan({{"self", self}, {"other", other}}, {{"out", out}},
                    [&](const Argument* tensors) {
                      const auto scale = registry<aclScalar>().get(alpha, "alpha");
                      return plan_add(chip(), tensors[0], tensors[1], *scale, tensors[2]);
                    });
}

aclnnStatus aclnnAdd(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) {
  return stage_two(__func__, workspace, size, executor, stream);
}

aclnnStatus aclnnCastGetWorkspaceSize(const aclTensor* self, const aclDataType dtype,
                                      aclTensor* out, uint64_t* size, aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnCast", size, executor};
  return stage.plan({{"self", self}}, {{"out", out}}, [&](const Argument* tensors) {
    return plan_cast(chip(), tensors[0], dtype, tensors[1]);
  });
}

aclnnStatus aclnnCast(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) {
  return stage_two(__func__, workspace, size, executor, stream);
}

aclnnStatus aclnnMaxDimGetWorkspaceSize(const aclTensor* self, int64_t dim, bool keepdim,
                                        aclTensor* out, aclTensor* indices, uint64_t* size,
                                        aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnMaxDim", size, executor};
  return stage.extreme(Extreme::kMax, self, dim, keepdim, out, indices);
}

aclnnStatus aclnnMaxDim(void* workspace, uint64_t size, aclOpExecutor* executor,
                        aclrtStream stream) {
  return stage_two(__func__, workspace, size, executor, stream);
}

aclnnStatus aclnnMinDimGetWorkspaceSize(const aclTensor* self, int64_t dim, bool keepdim,
                                        aclTensor* out, aclTensor* indices, uint64_t* size,
                                        aclOpExecutor** executor) {
  const StageOne stage{__func__, "aclnnMinDim", size, executor};
  return stage.extreme(Extreme::kMin, self, dim, keepdim, out, indices);
}

aclnnStatus aclnnMinDim(void* workspace, uint64_t size, aclOpExecutor* executor,
                        aclrtStream stream) {
  return stage_two(__func__, workspace, size, executor, stream);
}
