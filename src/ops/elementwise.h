/* Running a loop over operands of any dtypes and shapes, with no temporary larger than a chunk. */
#ifndef TK_OPS_ELEMENTWISE_H
#define TK_OPS_ELEMENTWISE_H

#include "loops/loops.h"
#include "ops/broadcast.h"
#include "ops/builtin.h"

/* Every input has the output's elements. */
typedef struct tk_dense_data {
    uint64_t count;
} tk_dense_data;

typedef struct tk_broadcast_data {
    uint64_t count;
    tk_broadcast plan;
} tk_broadcast_data;

extern const tk_builtin_struct tk_dense_struct, tk_broadcast_struct;

/* Sets the blocks for one pass over all inputs and the output, and selects `mode` with a tk_dense_data. */
tk_status tk_tile_dense(tk_tiling *tiling, size_t mode, tk_error *error);

/* These two are for an operator whose modes are these. */
enum { TK_MODE_DENSE, TK_MODE_BROADCAST };
tk_tiling_fn tk_infer_broadcast, tk_tile_broadcast;

typedef struct tk_map {
    tk_loop_kind kind; /* TK_LOOP_NONE only converts the input */
    size_t inputs;
    bool has_condition; /* the first input is bool, whatever the others are */
    bool gives_bool;
    const tk_broadcast *plan; /* NULL if the inputs are dense */
} tk_map;

/* Runs the block's share. The TilingData starts with the count of elements. */
tk_status tk_run_map(tk_core *core, const tk_args *args, const tk_map *map);

#endif
