#include "import/compile/scratch.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/assert.h"
#include "base/text.h"

typedef struct tk_scratch_block {
    struct tk_scratch_block *next, **link; /* `link` is the pointer that leads here */
    max_align_t bytes[];
} block;

static void add_block(tk_scratchpad *scratch, block *added) {
    added->next = scratch->blocks;
    added->link = &scratch->blocks;
    if (added->next)
        added->next->link = &added->next;
    scratch->blocks = added;
}

static void *reallocate(void *context, void *bytes, size_t size) {
    tk_scratchpad *scratch = context;
    block *held = bytes ? (block *)((char *)bytes - offsetof(block, bytes)) : NULL;
    if (held && (*held->link = held->next))
        held->next->link = held->link;
    if (size == 0) {
        tk_free(&scratch->callers, held);
        return NULL;
    }
    size_t capacity = 0;
    bool grew = tk_grow(&scratch->callers, &held, &capacity, sizeof *held + size, 1);
    scratch->ran_out |= !grew;
    if (held)
        add_block(scratch, held);
    return grew && held ? held->bytes : NULL;
}

void tk_scratch_open(tk_scratchpad *scratch, const tk_allocator *allocator) {
    *scratch =
        (tk_scratchpad){.allocator = {reallocate, scratch}, .callers = tk_allocator_or_default(allocator)};
    scratch->arena = tk_arena_new(&scratch->allocator);
}

void tk_scratch_close(tk_scratchpad *scratch) {
    for (block *held = scratch->blocks, *next; held; held = next) {
        next = held->next;
        tk_free(&scratch->callers, held);
    }
}

const char *tk_scratch_format(tk_scratchpad *scratch, const char *format, ...) {
    TK_ASSERT(format); /* without this, GCC warns of the null path that UBSan adds */
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = tk_arena_alloc(&scratch->arena, size, 1);
    if (!text)
        return "";
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

const char *tk_scratch_copy(tk_scratchpad *scratch, const char *text, size_t length) {
    const char *copy = tk_arena_substring(&scratch->arena, text, length);
    return copy ? copy : "";
}

const char *tk_scratch_literal(tk_scratchpad *scratch, const char *text) {
    tk_string out = {.allocator = &scratch->allocator};
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        tk_string_add(&out, *at < ' ' || strchr("\"\\?", *at) ? "\\%03o" : "%c", *at);
    return tk_scratch_format(scratch, "\"%s\"", out.bytes.count ? out.bytes.items : "");
}

void tk_paths_add_all(tk_scratchpad *scratch, tk_paths *paths, const char *const *items, size_t count) {
    for (size_t i = 0; i < count; i++)
        TK_ADD(scratch, paths, items[i]);
}

bool tk_paths_have(const tk_paths *paths, const char *path) {
    for (size_t i = 0; i < paths->count; i++)
        if (strcmp(paths->items[i], path) == 0)
            return true;
    return false;
}

void tk_paths_add_once(tk_scratchpad *scratch, tk_paths *paths, const char *path) {
    if (!tk_paths_have(paths, path))
        TK_ADD(scratch, paths, path);
}

tk_paths *tk_scratch_list(tk_scratchpad *scratch, tk_names *memory, const char *name, bool *is_known) {
    tk_name *entry = tk_names_enter(memory, &scratch->allocator, name, strlen(name));
    *is_known = !entry || entry->value;
    if (!*is_known && !(entry->value = tk_arena_alloc(&scratch->arena, 1, sizeof(tk_paths))))
        *is_known = true;
    return entry ? entry->value : NULL;
}

char *tk_scratch_read(tk_scratchpad *scratch, const char *path, size_t *length) {
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;
    struct stat about;
    bool is_regular = fstat(file, &about) == 0 && S_ISREG(about.st_mode);
    char *text = is_regular ? tk_alloc(&scratch->allocator, (size_t)about.st_size + 1, 1) : NULL;
    ssize_t got = text ? read(file, text, (size_t)about.st_size) : -1;
    close(file);
    if (length)
        *length = (size_t)got;
    return got < 0 ? NULL : text;
}

void tk_paths_split(tk_scratchpad *scratch, const char *text, const char *separators, tk_paths *parts) {
    while (text && *(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        TK_ADD(scratch, parts, tk_scratch_copy(scratch, text, length));
        text += length;
    }
}
