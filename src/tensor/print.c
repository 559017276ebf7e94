/* Tensors as text: nested rows in aligned columns. One walk measures the widest value, and a second writes.
 */
#include <string.h>

#include <tilekey/tensor.h>

#include "base/memory.h"
#include "base/text.h"

enum { MOST_SHOWN_WHOLE = 256, MOST_SHOWN = 1024, EDGE = 3, LINE_WIDTH = 100 };

typedef struct printer {
    const tk_tensor *tensor;
    tk_output *output; /* NULL while measuring */
    bool shortened;
    size_t width, shown;
} printer;

static void put(printer *p, const char *text) {
    if (p->output)
        tk_output_string(p->output, text);
}

static void put_element(printer *p, size_t index) {
    tk_dtype dtype = tk_tensor_dtype(p->tensor);
    char text[TK_SCALAR_TEXT_SIZE];
    tk_scalar_text(dtype, tk_scalar_load(dtype, tk_tensor_data(p->tensor), index), text);
    p->width = TK_MAX(p->width, strlen(text));
    p->shown++;
    if (p->output)
        tk_output_format(p->output, "%*s", (int)p->width, text);
}

/* What goes before item `position` of a list along `axis`. */
static void put_separator(printer *p, size_t axis, size_t position) {
    size_t axes_inside = tk_tensor_shape(p->tensor)->rank - axis - 1;
    size_t per_line = TK_MAX((LINE_WIDTH - axis) / (p->width + 2), 2 * EDGE + 1);
    if (position == 0 || !p->output)
        return;
    if (axes_inside == 0 && position % per_line != 0)
        put(p, ", ");
    else
        tk_output_format(p->output, ",\n%s%*s", axes_inside > 1 ? "\n" : "", (int)axis + 1, "");
}

/* The block of `count` elements from `first`, which spans the axes from `axis` on. */
static void put_block(printer *p, size_t axis, size_t first, size_t count) {
    const tk_shape *shape = tk_tensor_shape(p->tensor);
    if (axis == shape->rank) {
        put_element(p, first);
        return;
    }
    size_t length = (size_t)shape->dims[axis], inner = count / length;
    put(p, "[");
    for (size_t i = 0, position = 0; i < length; i++, position++) {
        put_separator(p, axis, position);
        /* Many short axes have no middles to leave out, so the total is capped too. */
        bool spent = p->shown >= MOST_SHOWN;
        if (spent || (p->shortened && i == EDGE && length > 2 * EDGE)) {
            put(p, "...");
            i = spent ? length : length - EDGE - 1;
        } else {
            put_block(p, axis + 1, first + i * inner, inner);
        }
    }
    put(p, "]");
}

tk_status tk_tensor_print(const tk_tensor *tensor, tk_write_fn *write, void *context, tk_error *error) {
    tk_output output = {write, context, false};
    char info[TK_TENSOR_INFO_TEXT_SIZE];
    tk_output_string(&output, tk_tensor_info_text(tk_tensor_get_info(tensor), info));

    size_t count = tk_tensor_count(tensor);
    if (count > 0 && tk_dtype_kind_of(tk_tensor_dtype(tensor)) != TK_KIND_OPAQUE) {
        printer p = {.tensor = tensor, .shortened = count > MOST_SHOWN_WHOLE};
        put_block(&p, 0, 0, count);
        p.output = &output;
        p.shown = 0;
        put(&p, "\n");
        put_block(&p, 0, 0, count);
    }
    return tk_output_status(&output, error);
}
