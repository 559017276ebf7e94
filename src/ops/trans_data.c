/* TransData: what a call asks for. relayout.h does the moving. */
#include <inttypes.h>

#include "ops/relayout.h"

enum { SRC_FORMAT, DST_FORMAT, C0, ORIGIN_SHAPE, GROUPS };
enum { MODE_PACK, MODE_UNPACK };

#define DTYPES                                                                                               \
    (TK_NUMBERS | TK_BOOLS | TK_SET2(TK_QINT8, TK_QUINT8) | TK_SET2(TK_QINT16, TK_QUINT16) |                 \
     TK_SET2(TK_QINT32, TK_INT4) | TK_SET2(TK_HIFLOAT8, TK_FLOAT8_E8M0) |                                    \
     TK_SET2(TK_FLOAT8_E5M2, TK_FLOAT8_E4M3FN) | TK_SET2(TK_FLOAT4_E2M1, TK_FLOAT4_E1M2))

static bool is_blocked(tk_format format) {
    return format == TK_FORMAT_NC1HWC0 || format == TK_FORMAT_NDC1HWC0 || format == TK_FORMAT_FRACTAL_Z ||
           tk_format_is_nz(format);
}

/* A tensor from a file is ND whatever it holds, so the attribute may say more; but it may not contradict. */
static tk_status source_format(const tk_tiling *tiling, tk_format *format, tk_error *error) {
    const char *stated = tk_tiling_attr_at(tiling, SRC_FORMAT)->string;
    tk_format own = *format = tk_tiling_input(tiling, 0, 0)->format;
    if (stated[0] != '\0')
        TK_TRY(tk_format_parse(stated, format, error));
    if (own != TK_FORMAT_ND && *format != own)
        return TK_FAIL(error, TK_MISMATCH, "src_format is %s, but x is stored as %s", tk_format_name(*format),
                       tk_format_name(own));
    return TK_OK;
}

static tk_status infer_packed(const tk_tiling *tiling, tk_format source, tk_tensor_info *y, tk_error *error) {
    const tk_shape *plain = &tk_tiling_input(tiling, 0, 0)->shape;
    TK_TRY(tk_storage_shape(plain, source, y->format, y->dtype, tk_tiling_attr_at(tiling, C0)->integer,
                            &y->shape, error));
    y->origin_format = is_blocked(y->format) ? source : y->format;
    y->origin_shape = is_blocked(y->format) ? *plain : y->shape;
    return TK_OK;
}

/* The shape that x had before padding, in y's format. `axes` is the format that names its dimensions. */
static tk_status find_origin(const tk_tiling *tiling, tk_format source, tk_tensor_info *y, tk_format *axes,
                             tk_error *error) {
    const tk_tensor_info *x = tk_tiling_input(tiling, 0, 0);
    const tk_attr *stated = tk_tiling_attr_at(tiling, ORIGIN_SHAPE);
    *axes = y->format;
    if (stated->count > 0) {
        y->shape = tk_tensor_info_nd(y->dtype, stated->count, stated->integers).shape;
        return tk_shape_check(&y->shape, NULL, error);
    }
    if (x->format != source || is_blocked(x->origin_format))
        return TK_FAIL(error, TK_MISMATCH,
                       "padding hides the shape that x had before %s; give it as origin_shape",
                       tk_format_name(source));
    if (y->format == TK_FORMAT_ND)
        *axes = x->origin_format;
    if (!tk_format_is_nz(source))
        return tk_storage_shape(&x->origin_shape, x->origin_format, y->format, y->dtype, 0, &y->shape, error);
    if (*axes != x->origin_format && x->origin_format != TK_FORMAT_ND)
        return TK_FAIL(error, TK_UNSUPPORTED, "x came from %s; convert it back to that before %s",
                       tk_format_name(x->origin_format), tk_format_name(y->format));
    y->shape = x->origin_shape;
    return TK_OK;
}

static tk_status infer_unpacked(const tk_tiling *tiling, tk_format source, tk_tensor_info *y, tk_format *axes,
                                tk_error *error) {
    const tk_shape *found = &tk_tiling_input(tiling, 0, 0)->shape;
    if (is_blocked(y->format))
        return TK_FAIL(error, TK_UNSUPPORTED,
                       "%s and %s are both blocked; convert by way of a plain format such as ND",
                       tk_format_name(source), tk_format_name(y->format));
    TK_TRY(find_origin(tiling, source, y, axes, error));
    y->origin_format = y->format;
    y->origin_shape = y->shape;

    int64_t c0 = tk_tiling_attr_at(tiling, C0)->integer;
    tk_shape wanted;
    c0 = c0 == 0 && found->rank > 0 ? found->dims[found->rank - 1] : c0;
    TK_TRY(tk_storage_shape(&y->shape, *axes, source, y->dtype, c0, &wanted, error));
    char text[3][TK_SHAPE_TEXT_SIZE];
    if (!tk_shape_equal(found, &wanted))
        return TK_FAIL(error, TK_MISMATCH, "x has shape %s, but %s stores %s as %s",
                       tk_shape_text(found, text[0]), tk_format_name(source),
                       tk_shape_text(&y->shape, text[1]), tk_shape_text(&wanted, text[2]));
    return TK_OK;
}

typedef struct conversion {
    tk_format source;
    tk_format axes; /* of the plain side */
    tk_tensor_info y;
} conversion;

static tk_status read_call(const tk_tiling *tiling, conversion *call, tk_error *error) {
    int64_t groups = tk_tiling_attr_at(tiling, GROUPS)->integer;
    if (groups != 1)
        return TK_FAIL(error, TK_UNSUPPORTED,
                       "groups is %" PRId64 ", but only filters of one group are converted", groups);
    call->y = *tk_tiling_input(tiling, 0, 0);
    TK_TRY(source_format(tiling, &call->source, error));
    TK_TRY(tk_format_parse(tk_tiling_attr_at(tiling, DST_FORMAT)->string, &call->y.format, error));
    if (is_blocked(call->source))
        return infer_unpacked(tiling, call->source, &call->y, &call->axes, error);
    call->axes = call->source;
    return infer_packed(tiling, call->source, &call->y, error);
}

static tk_status infer(tk_tiling *tiling, tk_error *error) {
    conversion call;
    TK_TRY(read_call(tiling, &call, error));
    *tk_tiling_infer_output(tiling, 0) = call.y;
    return TK_OK;
}

static tk_status tile(tk_tiling *tiling, tk_error *error) {
    conversion call;
    TK_TRY(read_call(tiling, &call, error));
    const tk_shape *x = &tk_tiling_input(tiling, 0, 0)->shape;
    tk_relayout_data data;
    if (is_blocked(call.source))
        tk_relayout_plan(&data, &call.y.shape, call.axes, x, call.source);
    else
        tk_relayout_plan(&data, x, call.axes, &call.y.shape, call.y.format);
    /* Elements of four bits have size 0, and so one block: two might share a byte. */
    tk_builtin_set_blocks(tiling, tk_shape_count(&call.y.shape) * tk_dtype_size(call.y.dtype),
                          TK_BYTES_PER_BLOCK);
    return tk_builtin_select(tiling, is_blocked(call.source) ? MODE_UNPACK : MODE_PACK, &data, sizeof data,
                             error);
}

static const tk_attr_desc attrs[] = {
    [SRC_FORMAT] = {.attr = TK_STRING_ATTR("src_format", ""),
                    .summary = "the format of x, if x does not say"},
    [DST_FORMAT] = {.attr = TK_STRING_ATTR("dst_format", ""), .summary = "the format of y", .required = true},
    [C0] = {.attr = TK_INT_ATTR("c0", 0),
            .summary = "the elements in a block; 0 is those of x, or else the dtype's usual number",
            .min = TK_INT_BOUND(0)},
    [ORIGIN_SHAPE] = {.attr = {.name = "origin_shape", .kind = TK_ATTR_LIST_INT},
                      .summary = "the shape of y, if x is blocked and does not say",
                      .min = TK_INT_BOUND(0)},
    [GROUPS] = {.attr = TK_INT_ATTR("groups", 1),
                .summary = "of a filter; only 1 is converted",
                .min = TK_INT_BOUND(1)},
};

static const tk_builtin_mode modes[] = {
    [MODE_PACK] = {.name = "PACK", .data = &tk_relayout_struct, .run = tk_relayout_pack},
    [MODE_UNPACK] = {.name = "UNPACK", .data = &tk_relayout_struct, .run = tk_relayout_unpack},
};

static const tk_builtin members[] = {{
    .desc = {.name = "TransData",
             .summary = "x in another format, padded with zeros or with its padding removed",
             .inputs = TK_ITEMS(tk_operand, {.name = "x", .dtype_set = DTYPES}),
             .outputs = TK_ITEMS(tk_operand, {.name = "y", .like = "x", .follow = TK_FOLLOW_DTYPE}),
             .attrs = TK_ALL(attrs),
             .infer = infer,
             .tiling = tile},
    .dtypes = DTYPES,
    .modes = TK_ALL(modes),
}};

const tk_builtin_family tk_trans_data_family = {TK_ALL(members)};
