/* TilingData structs: where each field lies, and values into and out of their bytes.
 *
 * The bytes are little-endian, so on a little-endian host a C kernel may read them as the matching C struct.
 * A tk_struct never changes, and everything that it returns lives as long as it does. */
#ifndef TILEKEY_LAYOUT_H
#define TILEKEY_LAYOUT_H

#include <tilekey/types.h>

TK_BEGIN_DECLS

#define TK_STRUCT_MAX_SIZE 16777216    /* bytes */
#define TK_STRUCT_MAX_FIELDS 4096      /* of one struct, with those of its bases */
#define TK_STRUCT_MAX_MEMBERS 16777216 /* fields and array elements, through all nested structs */
#define TK_STRUCT_MAX_DEPTH 32         /* of structs within structs, or bases of bases */
#define TK_STRUCT_MAX_ALIGN 4096

/* ---- Describing a struct ---- */

typedef enum tk_struct_style {
    /* A C++ struct: natural alignment, capped by `pack` and raised by `align`. Empty, it takes one byte. */
    TK_STRUCT_PLAIN,
    /* BEGIN_TILING_DATA_DEF: a scalar or array aligns to its element, a nested struct to 8, and the size
     * rounds up to 8. It takes no packing, alignment or bases. */
    TK_STRUCT_TILING_DEF
} tk_struct_style;

/* "plain" or "tiling_def"; NULL for anything else. */
TK_API const char *tk_struct_style_name(tk_struct_style style);

typedef enum tk_field_type {
    TK_FIELD_STRUCT,
    TK_FIELD_INT8,
    TK_FIELD_UINT8,
    TK_FIELD_INT16,
    TK_FIELD_UINT16,
    TK_FIELD_INT32,
    TK_FIELD_UINT32,
    TK_FIELD_INT64,
    TK_FIELD_UINT64,
    TK_FIELD_FLOAT16,
    TK_FIELD_BFLOAT16,
    TK_FIELD_FLOAT,
    TK_FIELD_DOUBLE,
    TK_FIELD_BOOL,
    TK_FIELD_CHAR /* takes -128..255, since its sign depends on the host; reads as 0..255 */
} tk_field_type;

/* A scalar type as Ascend C spells it, such as "uint32_t" or "half"; NULL for anything else. */
TK_API const char *tk_field_type_name(tk_field_type type);

/* The dtype that a scalar type is stored as; TK_DTYPE_UNDEFINED for anything else. */
TK_API tk_dtype tk_field_type_dtype(tk_field_type type);

/* Reads a scalar type's name, or any spelling of the matching dtype. */
TK_API tk_status tk_field_type_parse(const char *name, tk_field_type *type, tk_error *error);

typedef struct tk_struct tk_struct;

typedef struct tk_field {
    const char *name;
    tk_field_type type;
    const tk_struct *nested; /* for TK_FIELD_STRUCT; the new struct retains it */
    size_t count;            /* an array's elements, over all its dimensions; otherwise 0 */
    bool is_array;           /* a count implies it, so only an array of no elements needs it */
    bool packed;             /* __attribute__((packed)): aligns to 1, unless `align` says more */
    uint32_t align;          /* alignas on the field, or 0 */
    const char *spelling;    /* the type as its author wrote it; NULL: the type's own name */
    tk_position position;    /* optional */

    /* Worked out, and ignored in a description. */
    size_t offset;
    size_t element_size;
    size_t size; /* of all elements */
} tk_field;

typedef struct tk_struct_desc {
    size_t struct_size;
    const char *name; /* as written, namespaces included */
    tk_struct_style style;
    const tk_field *fields;
    size_t field_count;
    uint32_t pack;  /* #pragma pack, or 0 */
    uint32_t align; /* alignas on the struct, or 0 */

    /* Bases are laid out by the Itanium C++ ABI. An empty one takes no room, and what follows a base that is
     * not a POD may lie in its tail padding. Having a base implies `non_pod`; so do, in C++, a constructor, a
     * default value and a private field. */
    const tk_struct *const *bases;
    size_t base_count;
    bool non_pod;

    tk_position position; /* optional */
} tk_struct_desc;

#define TK_STRUCT_DESC_INIT TK_SIZED_INIT(tk_struct_desc)

/* Lays the struct out. A fault goes to the diagnostic callback too, with a stable name and its position. */
TK_API tk_status tk_struct_new(const tk_struct_desc *desc, const tk_options *options, tk_struct **out,
                               tk_error *error);
TK_API tk_struct *tk_struct_retain(const tk_struct *layout);
TK_API void tk_struct_free(tk_struct *layout);

/* ---- Looking inside ---- */

TK_API const char *tk_struct_name(const tk_struct *layout);
TK_API size_t tk_struct_size(const tk_struct *layout);
TK_API size_t tk_struct_alignment(const tk_struct *layout);

/* The description as it was given, but for `fields`, which is NULL: `field_count` still counts the struct's
 * own, and they are the last that tk_struct_field gives. */
TK_API const tk_struct_desc *tk_struct_description(const tk_struct *layout);

/* The bases' fields come first. Each has its offset, sizes and spelling filled in. NULL past the last. */
TK_API size_t tk_struct_field_count(const tk_struct *layout);
TK_API const tk_field *tk_struct_field(const tk_struct *layout, size_t index);

/* Finds what a path names, such as "length", "dims[2]" or "cube.tiles[0].m", and its offset from the start
 * of `layout`. Either result may be NULL. Suggests a name on failure, and never allocates. */
TK_API tk_status tk_struct_find(const tk_struct *layout, const char *path, const tk_field **field,
                                size_t *offset, tk_error *error);

/* ---- Bytes in and out: none of these allocates ---- */

/* Write and read the one scalar that `path` names, in the `size` bytes at `data`. Start from zeroed bytes, so
 * that padding is zero. TK_OUT_OF_RANGE if `size` is less than the struct's, or the value does not fit: an
 * integer field takes only whole numbers in its range, and a float field nothing that overflows it. */
TK_API tk_status tk_struct_set(const tk_struct *layout, void *data, size_t size, const char *path,
                               tk_scalar value, tk_error *error);
TK_API tk_status tk_struct_get(const tk_struct *layout, const void *data, size_t size, const char *path,
                               tk_scalar *value, tk_error *error);

/* The same for callers that walk the fields: `element` is one element of a field that is not a struct, at
 * any alignment. */
TK_API tk_status tk_field_store(const tk_field *field, void *element, tk_scalar value, tk_error *error);
TK_API tk_scalar tk_field_load(const tk_field *field, const void *element);

/* ---- Filling a struct for every launch ---- */

/* A scalar field, or one element of an array, with its path already followed. */
typedef struct tk_field_slot {
    const tk_field *field;
    size_t offset; /* from the start of the struct */
} tk_field_slot;

/* Fails as tk_struct_set would for this path, and if `layout` is NULL, as a target's may be. The slot lasts
 * as long as `layout`. */
TK_API tk_status tk_struct_slot(const tk_struct *layout, const char *path, tk_field_slot *slot,
                                tk_error *error);

/* These check and store a value as tk_struct_set does, without its search. `data` must have room for the
 * whole struct. */
TK_API tk_status tk_slot_set_int(tk_field_slot slot, void *data, int64_t value, tk_error *error);
TK_API tk_status tk_slot_set_uint(tk_field_slot slot, void *data, uint64_t value, tk_error *error);
TK_API tk_status tk_slot_set_real(tk_field_slot slot, void *data, double value, tk_error *error);

/* ---- Dumps ---- */

typedef enum tk_dump_form {
    TK_DUMP_HEX,  /* bytes in memory order: "0a00ff", "0a 00 ff" or "0x0a, 0x00, 0xff" */
    TK_DUMP_WORDS /* 64-bit words, signed or not, as the vendor's unit tests print them: "2048 32 -1" */
} tk_dump_form;

/* Reads TilingData that was printed as text. Space, commas, quotes and brackets only separate. Sets `*size`
 * to the number of bytes, and writes them if `data` is not NULL; more than `capacity` is then an error. */
TK_API tk_status tk_dump_parse(const char *text, size_t length, tk_dump_form form, void *data,
                               size_t capacity, size_t *size, tk_error *error);

TK_END_DECLS

#endif
