/* Conv2D and DepthwiseConv2D, as prototypes only: convolution is not vector work. The catalogue adds each
 * product's dtypes and the limit on groups. */
#include <inttypes.h>

#include "ops/builtin.h"

enum { X, FILTER, BIAS };
enum { STRIDES, PADS, DILATIONS, DATA_FORMAT, GROUPS };
enum { N, C, H, W };

typedef struct convolution {
    tk_format format;   /* of x and y, and the order of strides and dilations */
    tk_shape x, filter; /* as NCHW */
    tk_shape strides, dilations;
    const int64_t *pads;
} convolution;

/* `format` is the order of `shape`, which must have four dimensions. */
static tk_status as_nchw(const char *name, const tk_shape *shape, tk_format format, tk_shape *nchw,
                         tk_error *error) {
    if (shape->rank != 4)
        return TK_FAIL(error, TK_MISMATCH, "%s has %zu dimensions, but needs the 4 of %s", name, shape->rank,
                       tk_format_name(format));
    return tk_storage_shape(shape, format, TK_FORMAT_NCHW, TK_INT8, 0, nchw, error);
}

static tk_status read_steps(const tk_attr *attr, tk_format format, tk_shape *steps, tk_error *error) {
    tk_shape given = tk_tensor_info_nd(TK_INT8, attr->count, attr->integers).shape;
    TK_TRY(as_nchw(attr->name, &given, format, steps, error));
    if (steps->dims[N] != 1 || steps->dims[C] != 1)
        return TK_FAIL(error, TK_MISMATCH, "%s must be 1 for N and C of %s", attr->name,
                       tk_format_name(format));
    return TK_OK;
}

/* Tensors in ND are read as data_format says: with NHWC goes a filter in HWCN. */
static tk_status read_call(const tk_tiling *tiling, convolution *call, tk_error *error) {
    const tk_tensor_info *x = tk_tiling_input(tiling, X, 0), *filter = tk_tiling_input(tiling, FILTER, 0);
    call->format = x->origin_format;
    if (call->format == TK_FORMAT_ND)
        TK_TRY(tk_format_parse(tk_tiling_attr_at(tiling, DATA_FORMAT)->string, &call->format, error));
    tk_format filter_format = filter->origin_format;
    if (filter_format == TK_FORMAT_ND)
        filter_format = call->format == TK_FORMAT_NHWC ? TK_FORMAT_HWCN : TK_FORMAT_NCHW;
    TK_TRY(as_nchw("x", &x->origin_shape, call->format, &call->x, error));
    TK_TRY(as_nchw("filter", &filter->origin_shape, filter_format, &call->filter, error));
    TK_TRY(read_steps(tk_tiling_attr_at(tiling, STRIDES), call->format, &call->strides, error));
    TK_TRY(read_steps(tk_tiling_attr_at(tiling, DILATIONS), call->format, &call->dilations, error));
    const tk_attr *pads = tk_tiling_attr_at(tiling, PADS);
    if (pads->count != 4)
        return TK_FAIL(error, TK_MISMATCH, "pads has %zu numbers, but needs 4: top, bottom, left, right",
                       pads->count);
    call->pads = pads->integers;
    return TK_OK;
}

/* DepthwiseConv2D states no groups: it has one for each channel of x, and its filter one channel or as many.
 */
static tk_status count_channels(const tk_tiling *tiling, const convolution *call, int64_t *channels,
                                tk_error *error) {
    int64_t inputs = call->x.dims[C], each = call->filter.dims[C], groups = inputs;
    *channels = call->filter.dims[N];
    const tk_attr *stated = tk_tiling_attr_at(tiling, GROUPS);
    if (stated) {
        groups = stated->integer;
    } else if (each == inputs) {
        *channels *= each;
        each = 1;
    }
    if (groups == 0 || inputs % groups != 0 || inputs / groups != each || *channels % groups != 0)
        return TK_FAIL(error, TK_MISMATCH,
                       "x has %" PRId64 " channels in %" PRId64 " groups, but filter has %" PRId64
                       " outputs of %" PRId64
                       " channels; it needs a group's channels, and the same outputs for each group",
                       inputs, groups, *channels, each);
    return TK_OK;
}

static tk_status count_positions(const convolution *call, int axis, int64_t *positions, tk_error *error) {
    const int64_t *pads = call->pads + (axis == H ? 0 : 2);
    uint64_t padded = (uint64_t)call->x.dims[axis] + (uint64_t)pads[0] + (uint64_t)pads[1];
    uint64_t span = tk_product((uint64_t)call->filter.dims[axis] - 1, (uint64_t)call->dilations.dims[axis]);
    if (span >= padded)
        return TK_FAIL(error, TK_MISMATCH,
                       "a filter of %s %" PRId64 ", dilated by %" PRId64 ", does not fit the %" PRIu64
                       " of x with its pads",
                       axis == H ? "height" : "width", call->filter.dims[axis], call->dilations.dims[axis],
                       padded);
    *positions = (int64_t)((padded - span - 1) / (uint64_t)call->strides.dims[axis] + 1);
    return TK_OK;
}

static tk_status infer(tk_tiling *tiling, tk_error *error) {
    convolution call;
    TK_TRY(read_call(tiling, &call, error));
    tk_shape nchw = call.x;
    TK_TRY(count_channels(tiling, &call, &nchw.dims[C], error));
    TK_TRY(count_positions(&call, H, &nchw.dims[H], error));
    TK_TRY(count_positions(&call, W, &nchw.dims[W], error));

    const tk_tensor_info *x = tk_tiling_input(tiling, X, 0), *bias = tk_tiling_input(tiling, BIAS, 0);
    char text[TK_SHAPE_TEXT_SIZE];
    if (bias && !tk_shape_equal(&bias->origin_shape, &(tk_shape){1, {nchw.dims[C]}}))
        return TK_FAIL(error, TK_MISMATCH,
                       "bias has shape %s, but needs [%" PRId64 "]: one for each channel of y",
                       tk_shape_text(&bias->origin_shape, text), nchw.dims[C]);

    tk_tensor_info *y = tk_tiling_infer_output(tiling, 0);
    y->format = x->format;
    y->origin_format = x->origin_format;
    TK_TRY(tk_storage_shape(&nchw, TK_FORMAT_NCHW, call.format, y->dtype, 0, &y->origin_shape, error));
    return tk_storage_shape(&y->origin_shape, call.format, y->format, y->dtype, 0, &y->shape, error);
}

static const tk_dtype operand_dtypes[] = {TK_FLOAT16, TK_FLOAT16, TK_INT8};
static const tk_dtype result_dtypes[] = {TK_FLOAT16, TK_FLOAT32, TK_INT32};

static const tk_operand inputs[] = {
    [X] = {.name = "x", .dtypes = TK_ALL(operand_dtypes)},
    [FILTER] = {.name = "filter", .dtypes = TK_ALL(operand_dtypes)},
    [BIAS] = {.name = "bias", .presence = TK_OPTIONAL, .dtypes = TK_ALL(result_dtypes)},
};

static const tk_operand outputs[] = {{.name = "y", .dtypes = TK_ALL(result_dtypes)}};

static const int64_t ones[] = {1, 1, 1, 1}, zeros[] = {0, 0, 0, 0};
static const char *const data_formats[] = {"NCHW", "NHWC"};

#define FOUR_NUMBERS(label, values, least, text)                                                             \
    {                                                                                                        \
        .attr = {.name = (label), .kind = TK_ATTR_LIST_INT, .integers = (values), .count = 4},               \
        .summary = (text), .min = TK_INT_BOUND(least), .max = TK_INT_BOUND(INT32_MAX)                        \
    }

static const tk_attr_desc attrs[] = {
    [STRIDES] = FOUR_NUMBERS("strides", ones, 1, "one for each dimension of x"),
    [PADS] = FOUR_NUMBERS("pads", zeros, 0, "top, bottom, left and right"),
    [DILATIONS] = FOUR_NUMBERS("dilations", ones, 1, "one for each dimension of x"),
    [DATA_FORMAT] = {.attr = TK_STRING_ATTR("data_format", "NCHW"),
                     .summary = "how to read tensors in ND; with NHWC the filter is HWCN",
                     .choices = TK_ALL(data_formats)},
    [GROUPS] = {.attr = TK_INT_ATTR("groups", 1),
                .summary = "into which the channels are split",
                .min = TK_INT_BOUND(1)},
};

#define PROTOTYPE(label, last_attr, text)                                                                    \
    {                                                                                                        \
        .desc = {.name = (label),                                                                            \
                 .summary = (text),                                                                          \
                 .inputs = TK_ALL(inputs),                                                                   \
                 .outputs = TK_ALL(outputs),                                                                 \
                 .attrs = attrs,                                                                             \
                 .attr_count = (last_attr) + 1,                                                              \
                 .infer = infer},                                                                            \
    }

static const tk_builtin members[] = {
    PROTOTYPE("Conv2D", GROUPS, "A convolution over height and width; a prototype with no kernel"),
    PROTOTYPE("DepthwiseConv2D", DATA_FORMAT,
              "A convolution of each channel alone; a prototype with no kernel"),
};

const tk_builtin_family tk_convolution_family = {TK_ALL(members)};
