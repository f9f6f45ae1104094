/* What sets an arbitrary operator apart from a known one. This file is also given to cffi. */
#ifndef PG_OPERATORS_H
#define PG_OPERATORS_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Every pg_operator is the start of one of these. */
typedef struct {
  pg_operator base;
  bool has_complete_key; /* Whether ACL's executor cache is known to hash all its arguments. */
  bool may_set_shapes;   /* Whether stage two may change the shape of a descriptor. */
  const char** parameter_names;
} pg_operator_traits;

#define PG_MOST_AXES 32

typedef struct {
  bool is_set; /* Else the operator has left the tensor's shape alone. */
  int64_t rank;
  int64_t sizes[PG_MOST_AXES];
} pg_shape;

/* As pg_operator_call and pg_plan_launch, which fail if a result has fewer elements than its
 * view. These fill in a shape for each view instead. */
pg_status pg_operator_call_for_shapes(const pg_operator* op, int device, const pg_view** tensors,
                                      const int64_t* values, pg_handle stream, const char* label,
                                      pg_shape* shapes);
pg_status pg_plan_launch_for_shapes(pg_handle plan, pg_handle stream, const pg_view* workspace,
                                    const char* label, pg_shape* shapes);

#ifdef __cplusplus
}
#endif

#endif
