/* An operator from the inside: its prototype, and how a key picks a struct and a kernel. */
#ifndef TK_RUNTIME_OP_H
#define TK_RUNTIME_OP_H

#include <tilekey/op.h>
#include <tilekey/watch.h>

#include "base/arena.h"
#include "base/diagnostic.h"
#include "base/refcount.h"
#include "core/grid.h"

/* An operand's first tensor, as a compiler needs to know it. */
typedef struct tk_operand_type {
    tk_dtype dtype;
    tk_format format;
} tk_operand_type;

/* The operands, inputs first, as they are on some platforms. */
typedef struct tk_signatures {
    const char *platform; /* NULL for those that hold wherever no others do */
    const tk_operand *operands;
    size_t count; /* of columns, and 1 if there are none */
} tk_signatures;

typedef struct tk_prototype {
    size_t input_count, output_count;
    tk_signatures usual;
    const tk_signatures *platforms;
    size_t platform_count;
    /* For each operand, the index of the input that it is `like`. Then its `follow` is not 0. */
    const size_t *followed;
    const bool *in_place;        /* for each output: it is the input that it follows. NULL if none is */
    const bool *optional_values; /* for each input */
    const tk_attr_desc *attrs;
    size_t attr_count;
} tk_prototype;

struct tk_plan;

struct tk_op {
    tk_refcount references;
    tk_arena arena;
    tk_op *base; /* the operator whose prototype this one borrows, or NULL */
    const char *name, *summary;
    tk_prototype prototype;
    tk_determinism determinism;
    tk_auto_sync auto_sync;
    unsigned allows;
    bool catalogued; /* the catalogue has limits for its name */
    /* The chip that its sources were chosen for, if it was imported. Otherwise the name is empty. */
    tk_platform imported_for;

    tk_tiling_fn *infer, *tiling;
    void *infer_context, *context;
    tk_release_fn *release;

    /* An imported kernel is compiled for the types of a call's operands. If this is set, each launch asks it
     * for the kernel, whose workspace then starts with the system's part. */
    tk_status (*find_kernel)(const tk_tiling *tiling, const tk_operand_type *types, bool checked,
                             const tk_reporter *reporter, const tk_kernel **kernel, tk_error *error);
    tk_locator locator; /* of the lines in such a kernel; a launch adds the `code` */
    tk_watcher watcher; /* hears when its blocks run */

    tk_template *key_template;
    tk_rules *rules;
    tk_struct **structs;
    size_t struct_count;
    tk_kernel *kernels;
    size_t kernel_count;
    uint64_t *keys;
    size_t key_count;

    /* An imported kernel is known only from its source, and perhaps only in part. If this is set, it fills in
     * the plan's dispatch and judges the key and TilingData, in place of dispatch.c. */
    tk_status (*dispatch)(struct tk_plan *plan, tk_error *error);
};

/* The platform of a call that names none. */
static inline const tk_platform *tk_op_default_platform(const tk_op *op) {
    return op->imported_for.name[0] ? &op->imported_for : tk_platform_default();
}

/* ---- prototype.c ---- */

/* Checks the operands, attributes and platforms of `desc`, and copies them into `arena`. */
tk_status tk_prototype_build(const tk_op_desc *desc, tk_arena *arena, tk_prototype *prototype,
                             tk_error *error);

/* `platform` may be NULL. */
const tk_signatures *tk_prototype_signatures(const tk_prototype *prototype, const char *platform);

/* ---- signature.c ---- */

/* The first type that a signature allows an operand; its dtype is TK_DTYPE_UNDEFINED if any will do.
 * `earlier` has those of the operands before it. */
tk_operand_type tk_signature_type(const tk_prototype *prototype, const tk_signatures *signatures,
                                  size_t signature, size_t operand, const tk_operand_type *earlier);

/* ---- dispatch.c ---- */

/* What a key selects. */
typedef struct tk_dispatch {
    uint64_t params[TK_TEMPLATE_MAX_PARAMS];
    const char *key_name, *struct_name;
    const tk_struct *layout;
    const tk_kernel *kernel; /* NULL if the operator is only a prototype */
} tk_dispatch;

/* Checks the template, rules, structs and kernels of `desc`, and gives them to `op`. */
tk_status tk_dispatch_build(tk_op *op, const tk_op_desc *desc, const tk_options *options, tk_error *error);

/* Never allocates. The tiling may have no platform. */
tk_status tk_dispatch_key(const tk_tiling *tiling, tk_dispatch *dispatch, tk_error *error);

tk_status tk_dispatch_check_data(const tk_tiling *tiling, const tk_dispatch *dispatch, size_t size,
                                 tk_error *error);

/* ---- op.c ---- */

static inline size_t tk_op_operand_count(const tk_op *op) {
    return op->prototype.input_count + op->prototype.output_count;
}

static inline const char *tk_op_role(const tk_op *op, size_t operand) {
    return operand < op->prototype.input_count ? "input" : "output";
}

/* Puts the operator's name before the message of a failure, and returns `status`. */
tk_status tk_op_blame(const tk_op *op, tk_status status, tk_error *error);

/* Fails if the switch is on and the operator does not support it. */
tk_status tk_op_check_switch(const tk_op *op, bool deterministic, tk_error *error);

/* Fails with TK_LIMIT past `limit`, and with TK_INVALID if `items` is missing. `what` is a plural. */
tk_status tk_check_items(const void *items, size_t count, size_t limit, const char *what, tk_error *error);

/* Copies `*text` into `arena`, unless it is NULL. False when memory runs out. */
bool tk_keep_string(tk_arena *arena, const char **text);

#endif
