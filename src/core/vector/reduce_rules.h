/* What ReduceSum, ReduceMax and ReduceMin do on a device besides giving their result. Checked mode only. */
#ifndef TK_CORE_VECTOR_REDUCE_RULES_H
#define TK_CORE_VECTOR_REDUCE_RULES_H

#include "core/vector/walk.h"

typedef enum tk_reduction_goal { TK_GOAL_SUM, TK_GOAL_VALUE, TK_GOAL_VALUE_AND_INDEX } tk_reduction_goal;

/* Between reading the source and writing the result. False if that fails the block. */
bool tk_reduction_use_scratch(const tk_vector_job *job, const tk_walk *walk, tk_reduction_goal goal);

/* After writing the result. */
void tk_reduction_wait(const tk_vector_job *job, const tk_walk *walk, tk_reduction_goal goal);

#endif
