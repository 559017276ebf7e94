/* Operators: a prototype that says which calls are legal, and the functions that carry a call out.
 *
 *     tk_op_desc desc = {
 *         .name = "Twice",
 *         .inputs = TK_ITEMS(tk_operand, {.name = "x", .dtypes = TK_ITEMS(tk_dtype, TK_FLOAT16)}),
 *         .outputs = TK_ITEMS(tk_operand, {.name = "y", .like = "x"}),
 *         .tiling = tile_twice,
 *         .kernel = {.run = run_twice},
 *     };
 *
 * tiling.h has what the host's functions see, kernel.h what a kernel sees, and plan.h how to call one. */
#ifndef TILEKEY_OP_H
#define TILEKEY_OP_H

#include <tilekey/attr.h>
#include <tilekey/kernel.h>
#include <tilekey/layout.h>
#include <tilekey/rules.h>
#include <tilekey/template.h>
#include <tilekey/tiling.h>

TK_BEGIN_DECLS

#define TK_OP_MAX_OPERANDS 256 /* inputs and outputs together */
#define TK_OP_MAX_ATTRS 256
#define TK_OP_MAX_SIGNATURES 4096
#define TK_OP_MAX_PLATFORMS 256
#define TK_OP_MAX_STRUCTS 4096
#define TK_OP_MAX_KERNELS 4096

/* In a C initialiser, fills a pointer field and the count that follows it. */
#define TK_ITEMS(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type)

/* ---- The prototype ---- */

typedef enum tk_presence {
    TK_REQUIRED,
    TK_OPTIONAL,
    TK_DYNAMIC /* one tensor or more, which reach the kernel as one ListTensorDesc */
} tk_presence;

typedef enum tk_follow { TK_FOLLOW_DTYPE = 1, TK_FOLLOW_FORMAT = 2, TK_FOLLOW_SHAPE = 4 } tk_follow;

/* An input or an output. Its position among the inputs, or the outputs, is its IR index.
 *
 * Entry k of every `dtypes` and `formats`, over all operands, forms legal signature k, so they all have one
 * length. `dtype_set` and `format_list` stand in their place, and cross with every signature. With neither
 * form, anything is legal. The format ND admits every format.
 *
 * An output that has an input's name is that input, updated in place. It has as many tensors, so both or
 * neither are dynamic, and it is `like` the input. The kernel gets both, and may write through either. */
typedef struct tk_operand {
    const char *name;
    tk_presence presence; /* plan.h says how many tensors an optional or dynamic output has */

    const tk_dtype *dtypes;
    size_t dtype_count;
    const tk_format *formats;
    size_t format_count;
    tk_dtype_set dtype_set;
    const tk_format *format_list;
    size_t format_list_count;

    /* An earlier input. An output starts as a copy of it, and an input must agree with it, in what `follow`
     * names: tk_follow bits, or 0 for all three. An operand's own column of dtypes, or a format other than
     * ND, outranks following. A dynamic output follows a dynamic input tensor by tensor. */
    const char *like;
    unsigned follow;

    /* The dtypes of all promoted inputs are folded into one, from the left. It stands for each of them in
     * signatures and in following. The kernel gets the tensors as they are. */
    bool promoted;

    bool value_dependent; /* inference and tiling may read this input's data */
    tk_scalar initial;    /* an output is filled with this before each launch; zeroed: it is not */
    const char *summary;
} tk_operand;

/* Other signatures for some platforms. Each of `operands` names an input or output, and replaces its four
 * lists of dtypes and formats. A name that an input and an output share stands for both, and when it comes a
 * second time for the output. The first that matches is used. */
typedef struct tk_platform_signatures {
    const char *platform; /* such as "ascend910b"; see tk_platform_name_matches */
    const tk_operand *operands;
    size_t operand_count;
} tk_platform_signatures;

typedef enum tk_determinism {
    TK_DETERMINISM_UNAFFECTED, /* or what the catalogue says of the operator's name */
    TK_DETERMINISM_SUPPORTED,
    TK_DETERMINISM_UNSUPPORTED /* planning with the switch on fails */
} tk_determinism;

/* Whether the vendor's compiler is taken to order the scalar pipe against the others, and vector calls among
 * themselves. With it off, checked mode wants those waits from the kernel. */
typedef enum tk_auto_sync {
    TK_AUTO_SYNC_DEFAULT, /* for a launch, as its operator says; for an operator, on */
    TK_AUTO_SYNC_ON,
    TK_AUTO_SYNC_OFF
} tk_auto_sync;

/* What the vendor's runtime lets pass, and an operator here has to ask for. */
typedef enum tk_allowance {
    /* A call's description of an output stands in place of inference, so the operator's other functions
     * cannot count on `infer`, and it needs none. Without this, a description must have the inferred
     * dtype and shape. */
    TK_ALLOW_DESCRIBED_OUTPUTS = 1,
    /* A block count of 0 launches nothing. If every output is empty it is a warning, and the key and
     * TilingData are not checked. Otherwise it is an error, as it always is without this. */
    TK_ALLOW_NO_BLOCKS = 2,
    /* The TilingData may go on past the end of what the kernel reads. */
    TK_ALLOW_LONGER_DATA = 4,
    /* The prototype may have no outputs. If so, the kernel may write to every input. */
    TK_ALLOW_NO_OUTPUTS = 8
} tk_allowance;

/* ---- Operators ---- */

typedef struct tk_op_desc {
    size_t struct_size;
    const char *name;
    const char *summary; /* one line, for listings */

    const tk_operand *inputs;
    size_t input_count;
    const tk_operand *outputs;
    size_t output_count;
    const tk_attr_desc *attrs;
    size_t attr_count;
    const tk_platform_signatures *platforms;
    size_t platform_count;

    /* To give a kernel to an existing prototype: the new operator has its operands, attributes and platforms,
     * so those above stay empty; and its name, summary, determinism and `infer`, unless they are given. */
    const tk_op *prototype;

    tk_determinism determinism;

    /* Optional. Changes outputs that following and signatures do not settle. */
    tk_tiling_fn *infer;
    /* Optional. Sets the key, block count, workspace and TilingData. */
    tk_tiling_fn *tiling;

    /* Both optional, and retained. A key's struct is its selection's; else what the rules give, or only their
     * default if there is a template; else the first of `structs`. */
    const tk_template *key_template;
    const tk_rules *rules;
    /* Retained. If there are any, every struct that a key can select must be among them. */
    const tk_struct *const *structs;
    size_t struct_count;

    /* A key runs the first of `kernels` that takes it, or else `kernel`. With none at all, the operator is a
     * prototype: its calls can be planned, but not launched. */
    const tk_kernel *kernels;
    size_t kernel_count;
    tk_kernel kernel;

    /* For the functions above. `release` is called with it when the operator goes, but not if tk_op_new
     * fails. */
    void *context;
    tk_release_fn *release;

    tk_auto_sync auto_sync; /* how its kernels are built; a launch may say otherwise */
    unsigned allows;        /* tk_allowance bits */

    /* ValueDepend(OPTIONAL): the IR indices of value-dependent inputs that may be planned without their data.
     * This is part of the prototype. */
    const size_t *optional_values;
    size_t optional_value_count;
} tk_op_desc;

#define TK_OP_DESC_INIT TK_SIZED_INIT(tk_op_desc)

TK_API tk_status tk_op_new(const tk_op_desc *desc, const tk_options *options, tk_op **out, tk_error *error);
TK_API tk_op *tk_op_retain(const tk_op *op);
TK_API void tk_op_free(tk_op *op);

/* For a binding's garbage collector, which can tell by this whether all references are its own. */
TK_API size_t tk_op_reference_count(const tk_op *op);

/* ---- Contents. They live as long as the operator. What is absent, or past the end, is NULL. ---- */

TK_API const char *tk_op_name(const tk_op *op);
TK_API const char *tk_op_summary(const tk_op *op);
TK_API tk_determinism tk_op_determinism(const tk_op *op);

TK_API size_t tk_op_input_count(const tk_op *op);
TK_API size_t tk_op_output_count(const tk_op *op);
TK_API const tk_operand *tk_op_input(const tk_op *op, size_t index);
TK_API const tk_operand *tk_op_output(const tk_op *op, size_t index);
TK_API const tk_attr_desc *tk_op_attr(const tk_op *op, size_t index);

/* Whether that output shares an input's name and memory, and if so which input's. `input` may be NULL. */
TK_API bool tk_op_output_is_input(const tk_op *op, size_t output, size_t *input);

/* Whether that input is among `optional_values`. */
TK_API bool tk_op_values_are_optional(const tk_op *op, size_t input);

/* The `platform` of each set of other signatures. */
TK_API const char *tk_op_platform(const tk_op *op, size_t index);

/* Input `index`, or past those an output, as it is on the platform of that name. NULL: on any other. */
TK_API const tk_operand *tk_op_operand(const tk_op *op, const char *platform, size_t index);

/* Writes signature `index` on that platform, such as "x: float16, bias?: float32 -> y: like x", cut to `size`
 * bytes. There is always at least one. */
TK_API const char *tk_op_signature_text(const tk_op *op, const char *platform, size_t index, char *out,
                                        size_t size);

TK_API const tk_template *tk_op_template(const tk_op *op);
TK_API const tk_rules *tk_op_rules(const tk_op *op);
TK_API const tk_struct *tk_op_struct(const tk_op *op, size_t index);

/* The struct that `key` selects, which is NULL if the operator has none. Fails if the key has no kernel. */
TK_API tk_status tk_op_struct_of(const tk_op *op, uint64_t key, const tk_struct **layout, tk_error *error);

/* `kernels`, and then `kernel`. */
TK_API const tk_kernel *tk_op_kernel(const tk_op *op, size_t index);

/* The keys that the rules and kernels list, ascending and each once. A template lists its own. */
TK_API const uint64_t *tk_op_keys(const tk_op *op, size_t *count);

TK_END_DECLS

#endif
