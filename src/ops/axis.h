/* What the operators with a `dim` share. They see any tensor as [outer, length, inner], with `dim` in the
 * middle, and work along rows if `inner` is 1, or else down columns, a tile of them at a time. */
#ifndef TK_OPS_AXIS_H
#define TK_OPS_AXIS_H

#include "ops/builtin.h"

typedef struct tk_axis_data {
    uint64_t outer, length, inner;
} tk_axis_data;

extern const tk_builtin_struct tk_axis_struct;

/* `dim` and then `keep_dim`. */
extern const tk_attr_desc tk_axis_attrs[2];

/* PIECES is for a few long rows: each block takes a piece of every one, and the pieces meet in the workspace.
 */
enum { TK_MODE_ROWS, TK_MODE_COLUMNS, TK_MODE_PIECES };

/* Where rows are cut into pieces. */
#define TK_PIECE_GRAIN 1024

/* Gives every output the shape of x without `dim`, or with it as 1. */
tk_tiling_fn tk_infer_reduced;

/* Fills `data` from the first input, sets the blocks, and chooses one of the modes above. */
tk_status tk_axis_plan(tk_tiling *tiling, bool may_cut_rows, tk_axis_data *data, size_t *mode,
                       tk_error *error);

/* Whether x holds the elements that `data` describes, and y one for each of `kept` along the axis. */
bool tk_axis_fits(const tk_args *args, const tk_axis_data *data, uint64_t kept);

/* Some neighbouring columns, counted in elements. */
typedef struct tk_tile {
    size_t outer, column, width;
} tk_tile;

/* Walks the block's share of the columns. */
typedef struct tk_tiles {
    tk_range left;
    size_t inner, room;
} tk_tiles;

tk_tiles tk_block_tiles(const tk_core *core, const tk_axis_data *data, size_t room);
bool tk_tiles_next(tk_tiles *tiles, tk_tile *tile);

#endif
