/* Where each base and field falls: by the vendor's rule for tiling_def, and by the Itanium C++ ABI, which
 * both x86-64 and AArch64 hosts follow, for plain structs. */
#include "base/error.h"
#include "layout/struct.h"

enum { TILING_DEF_ALIGNMENT = 8 };

/* A struct whose parts are being placed. */
typedef struct placement {
    tk_struct *layout;
    size_t end;        /* of the data so far */
    size_t least_size; /* empty bases hold no data, but must lie inside the struct */
    bool too_many_empty;
} placement;

static size_t capped(const tk_struct *layout, size_t alignment) {
    return layout->desc.pack ? TK_MIN(alignment, layout->desc.pack) : alignment;
}

static size_t field_alignment(const tk_struct *layout, const tk_field *field) {
    if (!field->nested)
        return capped(layout, TK_MAX(field->packed ? 1 : field->element_size, field->align));
    if (layout->desc.style == TK_STRUCT_TILING_DEF)
        return TILING_DEF_ALIGNMENT;
    return capped(layout, TK_MAX(field->packed ? 1 : field->nested->alignment, field->align));
}

static bool has_at_start(const tk_struct *layout, const tk_struct *empty) {
    for (size_t i = 0; i < layout->leading_count; i++)
        if (layout->leading[i] == empty)
            return true;
    return false;
}

static void add_at_start(placement *placing, const tk_struct *empty) {
    tk_struct *layout = placing->layout;
    if (has_at_start(layout, empty))
        return;
    if (layout->leading_count == TK_STRUCT_MAX_DEPTH)
        placing->too_many_empty = true;
    else
        layout->leading[layout->leading_count++] = empty;
}

/* Places a struct, or a scalar if `part` is NULL, from `least` up. Two objects of one type may not share an
 * address, so a part steps past the start if it begins with an empty struct that is there already. */
static size_t take_offset(placement *placing, const tk_struct *part, size_t least, size_t alignment) {
    tk_struct *layout = placing->layout;
    layout->alignment = TK_MAX(layout->alignment, alignment);
    if (!part || least > 0)
        return tk_round_up(least, alignment);
    for (size_t i = 0; i < part->leading_count; i++)
        if (has_at_start(layout, part->leading[i]))
            return tk_round_up(TK_MAX(placing->end, 1), alignment);
    for (size_t i = 0; i < part->leading_count; i++)
        add_at_start(placing, part->leading[i]);
    return 0;
}

/* Returns the first of the struct's own fields. */
static tk_field *place_bases(placement *placing) {
    tk_struct *layout = placing->layout;
    tk_field *field = layout->fields;
    for (size_t i = 0; i < layout->desc.base_count; i++) {
        const tk_struct *base = layout->desc.bases[i];
        layout->depth = TK_MAX(layout->depth, base->depth + 1);
        layout->members += base->members;
        if (base->field_count == 0) {
            size_t offset = take_offset(placing, base, 0, base->alignment);
            placing->least_size = TK_MAX(placing->least_size, offset + base->size);
            continue;
        }
        size_t offset = take_offset(placing, base, placing->end, capped(layout, base->alignment));
        for (size_t j = 0; j < base->field_count; j++)
            field++->offset += offset;
        placing->end = offset + base->size_as_base;
    }
    return field;
}

/* A count past the limits is held just past them, so that no sum or product here can wrap. */
static void place_field(placement *placing, tk_field *field) {
    tk_struct *layout = placing->layout;
    size_t elements = field->is_array ? TK_MIN(field->count, TK_STRUCT_MAX_MEMBERS + 1) : 1;
    field->element_size =
        field->nested ? field->nested->size : tk_dtype_size(tk_field_type_dtype(field->type));
    field->size = elements * field->element_size;
    field->offset = take_offset(placing, field->nested, placing->end, field_alignment(layout, field));
    placing->end = field->offset + field->size;
    layout->members += TK_MAX(elements, 1) * (field->nested ? field->nested->members + 1 : 1);
    if (field->nested)
        layout->depth = TK_MAX(layout->depth, field->nested->depth + 1);
}

/* What is not a POD makes each struct that holds it none either. */
static bool is_pod(const tk_struct *layout) {
    for (size_t i = 0; i < layout->field_count; i++)
        if (layout->fields[i].nested && !layout->fields[i].nested->is_pod)
            return false;
    return !layout->desc.non_pod && layout->desc.base_count == 0;
}

tk_status tk_struct_place(tk_struct *layout, const tk_struct_judge *judge) {
    bool plain = layout->desc.style == TK_STRUCT_PLAIN;
    layout->depth = 1;
    layout->alignment = plain ? TK_MAX(layout->desc.align, 1) : TILING_DEF_ALIGNMENT;
    placement placing = {.layout = layout, .least_size = plain && layout->field_count == 0};
    for (tk_field *field = place_bases(&placing); field < layout->fields + layout->field_count; field++)
        place_field(&placing, field);

    layout->size = tk_round_up(TK_MAX(placing.end, placing.least_size), layout->alignment);
    layout->is_pod = is_pod(layout);
    layout->size_as_base = layout->is_pod ? layout->size : TK_MAX(placing.end, placing.least_size);
    if (plain && layout->field_count == 0)
        add_at_start(&placing, layout);

    if (placing.too_many_empty)
        return tk_struct_fault(judge, TK_LIMIT, TK_FINDING(STRUCT_LIMIT), layout->desc.position,
                               "%s starts with more empty structs than the limit of %d", layout->desc.name,
                               TK_STRUCT_MAX_DEPTH);
    if (layout->size > TK_STRUCT_MAX_SIZE)
        return tk_struct_fault(judge, TK_LIMIT, TK_FINDING(STRUCT_LIMIT), layout->desc.position,
                               "%s is larger than the limit of %d bytes", layout->desc.name,
                               TK_STRUCT_MAX_SIZE);
    if (layout->members > TK_STRUCT_MAX_MEMBERS)
        return tk_struct_fault(judge, TK_LIMIT, TK_FINDING(STRUCT_LIMIT), layout->desc.position,
                               "%s has more fields and elements than the limit of %d", layout->desc.name,
                               TK_STRUCT_MAX_MEMBERS);
    return TK_OK;
}
