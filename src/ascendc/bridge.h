/* All that passes between the library and a host module. It is plain data, so a module needs none of the
 * library's symbols, and loads into a static host as well as into the command or Lua. */
#ifndef TK_ASCENDC_BRIDGE_H
#define TK_ASCENDC_BRIDGE_H

#include <tilekey/op.h>
#include <tilekey/watch.h>

TK_BEGIN_DECLS

/* Changes with anything in this file, or in the public structs that it names. */
#define TK_HOST_BRIDGE_VERSION 2

/* The vendor's numbers. */
typedef enum tk_host_level { TK_HOST_DEBUG, TK_HOST_INFO, TK_HOST_WARNING, TK_HOST_ERROR } tk_host_level;

/* What the operator's code sees around it whenever it runs. */
typedef struct tk_host_setting {
    const tk_platform *platform;
    const char *short_soc;
    uint32_t npu_arch;

    tk_host_level least_level;
    void (*log)(void *context, tk_host_level level, tk_position position, const char *text);
    void *context;

    tk_watcher watcher;
} tk_host_setting;

typedef enum tk_host_outcome {
    TK_HOST_DONE,
    TK_HOST_REFUSED, /* the operator's function returned a failure */
    TK_HOST_BROKE    /* it threw, and the last error in the log is "throws ..." */
} tk_host_outcome;

/* ---- Operators ---- */

/* A BEGIN_TILING_DATA_DEF. A field of TK_FIELD_STRUCT is of the struct at the same index of `nested`, which
 * is an index into the operator's structs, and an earlier one. */
typedef struct tk_host_struct {
    const char *name;
    const tk_field *fields;
    const size_t *nested;
    size_t field_count;
} tk_host_struct;

/* A REGISTER_TILING_DATA_CLASS, for one key or for all the others. */
typedef struct tk_host_class {
    bool has_key;
    uint64_t key;
    size_t struct_index;
} tk_host_class;

typedef struct tk_host_operator {
    tk_op_desc prototype; /* with a platform for each AddConfig, and no functions */
    bool infers_shapes, tiles;

    const tk_host_struct *structs;
    size_t struct_count;
    const tk_host_class *classes;
    size_t class_count;
} tk_host_operator;

/* ---- Calls ---- */

typedef struct tk_host_tensor {
    tk_tensor_info info;
    const void *data; /* or NULL */
} tk_host_tensor;

typedef struct tk_host_call {
    tk_host_setting setting;
    bool deterministic;
    const size_t *counts;    /* of the tensors of each input, and then of each output */
    tk_host_tensor *tensors; /* in that order */
    const tk_attr *attrs;    /* one for each of the prototype's */
} tk_host_call;

typedef struct tk_host_tiling {
    uint64_t key;
    uint32_t blocks, schedule_mode;
    const size_t *workspaces;
    size_t workspace_count;
    const void *data;
    size_t data_size, data_capacity; /* nothing has checked that the one is within the other */
    const char *data_type;           /* the struct that GetTilingData was asked for, or "" */
} tk_host_tiling;

/* Takes a result that lasts only for the call. `context` is the setting's. */
typedef void tk_host_tiling_fn(void *context, const tk_host_tiling *tiling);

/* ---- The module ---- */

typedef struct tk_host_module {
    unsigned version;

    /* The types that OP_ADD registered, for an `index` from 0. NULL past the last. */
    const char *(*type_at)(size_t index);

    /* Runs that OpDef's constructor. `config` is the AddConfig name whose entry decides which inputs are
     * optional, or NULL. Gives NULL, with the cause in the log, if it throws. */
    tk_host_operator *(*open)(size_t index, const char *config, const tk_host_setting *setting);
    void (*close)(tk_host_operator *host);

    /* Sets the dtypes and origin shapes of the call's outputs. */
    tk_host_outcome (*infer)(const tk_host_operator *host, const tk_host_call *call);
    tk_host_outcome (*tile)(const tk_host_operator *host, const tk_host_call *call, tk_host_tiling_fn *take);
} tk_host_module;

TK_API extern const tk_host_module tilekey_host_module;

TK_END_DECLS

#endif
