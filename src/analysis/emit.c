/* A registration's structs, template and entry point, as headers. */
#include "analysis/emit.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/options.h"

/* In the order in which each may need those before it. */
typedef enum part { TILING_DATA, TILING_KEY, ENTRY, PART_COUNT } part;

static const char *const suffixes[PART_COUNT] = {"tiling_data", "tiling_key", "entry"};

typedef struct emission {
    tk_headers headers; /* first */
    tk_header items[PART_COUNT];
    tk_arena arena;
} emission;

static bool has_part(const tk_outline *outline, part which) {
    return which == TILING_DATA  ? outline->struct_count > 0
           : which == TILING_KEY ? outline->key_template != NULL
                                 : tk_needs_entry(outline);
}

/* Rules and structs alone belong to no operator, so the first struct lends its name. */
static const char *name_of(const tk_outline *outline) {
    if (outline->op || outline->key_template)
        return outline->op ? tk_op_name(outline->op) : tk_template_name(outline->key_template);
    const char *name =
        outline->default_struct ? outline->default_struct : outline->structs[outline->struct_count - 1].name;
    return strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
}

/* "AddCustom" as "add_custom". */
static char *snake_case(tk_arena *arena, const char *name) {
    char *snake = tk_arena_alloc(arena, 2 * strlen(name) + 1, 1), *end = snake;
    for (const unsigned char *at = (const unsigned char *)name; snake && *at; at++) {
        bool starts_word =
            end > snake && isupper(*at) && at[-1] != '_' && (!isupper(at[-1]) || islower(at[1]));
        if (starts_word)
            *end++ = '_';
        *end++ = (char)tolower(*at);
    }
    return snake;
}

/* ---- Telling our own text from a user's ---- */

/* A header's first line is the stamp, and then the fingerprint of all that follows. Release 1.0 had none. */
#define STAMP "// Written by tilekey emit, which replaces it only while it is unedited: "
#define BARE_STAMP "// Written by tilekey emit."

/* A checkout may change the ends of lines. */
static uint64_t fingerprint_of(const char *text, size_t length) {
    uint64_t fingerprint = 0;
    for (size_t i = 0; i < length; i++)
        fingerprint = tk_fingerprint(fingerprint, text + i, text[i] != '\r');
    return fingerprint;
}

static bool is_line(const char *text, size_t length, const char *line, size_t line_length) {
    return fingerprint_of(text, length) == fingerprint_of(line, line_length);
}

tk_header_state tk_header_judge(const tk_header *header, const char *text, size_t length) {
    const char *end = length ? memchr(text, '\n', length) : NULL;
    if (!end)
        return length ? TK_HEADER_FOREIGN : TK_HEADER_UNEDITED;
    size_t first = (size_t)(end - text), new_first = strcspn(header->text, "\n");
    char stamp[sizeof STAMP + 16];
    snprintf(stamp, sizeof stamp, STAMP "%016" PRIx64, fingerprint_of(end + 1, length - first - 1));
    bool has_new_body = is_line(stamp, strlen(stamp), header->text, new_first);
    if (is_line(text, first, stamp, strlen(stamp)) ||
        (has_new_body && is_line(text, first, BARE_STAMP, strlen(BARE_STAMP))))
        return TK_HEADER_UNEDITED;
    return is_line(text, first, header->text, new_first) ? TK_HEADER_EDITED : TK_HEADER_FOREIGN;
}

/* ---- Composing ---- */

static bool add_header(emission *work, const tk_outline *outline, const char *stem, part which,
                       bool separate) {
    char *guard = tk_arena_format(&work->arena, "%s_%s_H", stem, suffixes[which]);
    if (!guard)
        return false;
    for (char *letter = guard; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    tk_string out = {.allocator = &work->arena.allocator};
    tk_string_add(&out, "#ifndef %s\n#define %s\n\n", guard, guard);
    for (size_t earlier = 0; separate && earlier < work->headers.count; earlier++)
        tk_string_add(&out, "#include \"%s\"\n", work->items[earlier].name);
    if (which == TILING_DATA)
        tk_emit_structs(&out, outline, name_of(outline));
    else if (which == TILING_KEY)
        tk_emit_template(&out, outline->key_template);
    else
        tk_emit_entry(&out, outline, stem);
    tk_string_add(&out, "\n#endif\n");

    tk_header *header = &work->items[work->headers.count++];
    const char *body = tk_string_take(&out, &work->arena);
    header->text = body ? tk_arena_format(&work->arena, STAMP "%016" PRIx64 "\n%s",
                                          fingerprint_of(body, strlen(body)), body)
                        : NULL;
    header->name = tk_arena_format(&work->arena, "%s_%s.h", stem, suffixes[which]);
    return header->text && header->name;
}

static tk_status compose(emission *work, const tk_outline *outline, bool separate, tk_error *error) {
    const char *stem = snake_case(&work->arena, name_of(outline));
    if (!stem)
        return TK_FAIL_NO_MEMORY(error);
    TK_TRY(tk_emit_check_names(outline, name_of(outline), stem, error));
    for (part which = 0; which < PART_COUNT; which++)
        if (has_part(outline, which) && !add_header(work, outline, stem, which, separate))
            return TK_FAIL_NO_MEMORY(error);
    return TK_OK;
}

tk_status tk_outline_emit(const tk_outline *outline, bool separate, const tk_options *given, tk_headers **out,
                          tk_error *error) {
    tk_options options;
    TK_TRY(TK_READ_OPTIONS(&options, given, diagnostic_context, error));
    if (outline->source)
        return TK_FAIL(error, TK_UNSUPPORTED, "%s is C++ already; emit takes a Lua registration",
                       outline->name);
    if (!has_part(outline, TILING_DATA) && !has_part(outline, TILING_KEY) && !has_part(outline, ENTRY))
        return TK_FAIL(error, TK_NOT_FOUND, "%s has no template, rules, keys or structs to write",
                       outline->name);
    tk_arena arena = tk_arena_new(options.allocator);
    emission *work = tk_arena_alloc(&arena, 1, sizeof *work);
    if (!work)
        return TK_FAIL_NO_MEMORY(error);
    *work = (emission){.headers.items = work->items, .arena = arena};
    tk_status status = compose(work, outline, separate, error);
    if (status == TK_OK)
        *out = &work->headers;
    else
        tk_headers_free(&work->headers);
    return status;
}

void tk_headers_free(tk_headers *headers) {
    if (headers)
        tk_arena_free(&((emission *)headers)->arena);
}
