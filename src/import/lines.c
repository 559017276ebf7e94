#include "import/lines.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "base/diagnostic.h"
#include "base/error.h"
#include "base/options.h"
#include "import/compile/failures.h"
#include "import/compile/layout.h"
#include "import/compile/process.h"

enum { MOST_CALLERS = 8, MOST_FRAMES = 64 };

typedef TK_ARRAY(tk_position) positions;

tk_frame tk_frame_of(const void *instruction) {
    Dl_info symbol;
    struct link_map *object;
    if (!dladdr1(instruction, &symbol, (void **)&object, RTLD_DL_LINKMAP))
        return (tk_frame){"", (uintptr_t)instruction};
    return (tk_frame){*object->l_name ? object->l_name : "/proc/self/exe",
                      (uintptr_t)instruction - object->l_addr};
}

/* addr2line writes "FILE:LINE", and perhaps " (discriminator N)", for an address and then for each function
 * that it was inlined into. */
static void read_positions(tk_scratchpad *scratch, char *text, positions *found) {
    for (char *line; (line = strsep(&text, "\n"));) {
        char *colon = strrchr(line, ':'), real[PATH_MAX];
        uint32_t number = colon && *line == '/' ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
        if (number == 0)
            continue;
        *colon = '\0';
        const char *file = realpath(line, real) ? real : line;
        TK_ADD(scratch, found, (tk_position){tk_scratch_copy(scratch, file, strlen(file)), number, 0});
    }
}

/* An operator's modules lie in the cache. A program may be anything but our library and the system's. */
static bool has_users_code(const tk_builder *builder, const char *folder, const char *object) {
    if (folder)
        return tk_path_is_within(object, builder->cache.folder);
    return !tk_path_is_within(object, "/usr/lib") && !tk_path_is_within(object, "/usr/lib64") &&
           strncmp(object, "/lib", strlen("/lib")) != 0 && !strstr(object, "/libtilekey.so");
}

/* False if addr2line cannot be run. */
static bool resolve(tk_builder *builder, const char *folder, const tk_frame *frames, size_t count,
                    positions *found) {
    tk_scratchpad *scratch = &builder->scratch;
    for (size_t i = 0; i < count;) {
        const char *object = frames[i].object;
        char real[PATH_MAX] = "";
        bool is_wanted = realpath(object, real) && has_users_code(builder, folder, object);
        tk_paths words = {0};
        TK_ADD_WORDS(scratch, &words, "addr2line", "--inlines", "-e", real);
        for (; i < count && strcmp(frames[i].object, object) == 0; i++)
            TK_ADD(scratch, &words, tk_scratch_format(scratch, "%" PRIxPTR, frames[i].offset));
        TK_ADD(scratch, &words, NULL);
        if (!is_wanted)
            continue;
        char *text = tk_process_run(scratch, &words);
        if (!text)
            return false;
        read_positions(scratch, text, found);
    }
    return true;
}

static void add_note(tk_scratchpad *scratch, tk_diagnostic *finding, const char *note) {
    finding->note = finding->note ? tk_scratch_format(scratch, "%s\nnote: %s", finding->note, note) : note;
}

static void note_position(tk_scratchpad *scratch, tk_diagnostic *finding, const char *words, tk_position at) {
    add_note(scratch, finding, tk_scratch_format(scratch, "%s %s:%" PRIu32, words, at.file, at.line));
}

/* Recursion repeats a line. */
static bool has_position(const positions *list, tk_position position) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].line == position.line && strcmp(list->items[i].file, position.file) == 0)
            return true;
    return false;
}

void tk_lines_place(tk_builder *builder, const char *folder, const tk_frame *frames, size_t count,
                    tk_diagnostic *finding) {
    tk_scratchpad *scratch = &builder->scratch;
    positions all = {0}, authors = {0};
    if (!resolve(builder, folder, frames, count, &all))
        add_note(scratch, finding,
                 tk_scratch_format(scratch, "naming the line needs binutils' addr2line: %m"));
    /* A program may lie in a checkout. Its outermost line, which launches the kernel, is its own. */
    const char *own = folder ? folder : "";
    for (size_t i = 0; !folder && i < all.count; i++)
        own = tk_builder_is_users(builder, all.items[i].file, all.items[i].file) ? all.items[i].file : own;
    for (size_t i = 0; i < all.count && authors.count <= MOST_CALLERS; i++)
        if (tk_builder_is_users(builder, own, all.items[i].file) && !has_position(&authors, all.items[i]))
            TK_ADD(scratch, &authors, all.items[i]);

    /* A line of a checkout helps its reader. One of ours is only better than none. */
    if (all.count > 0 && !has_position(&authors, all.items[0]) &&
        (authors.count == 0 || !tk_builder_owns(builder, all.items[0].file)))
        note_position(scratch, finding, "inside", all.items[0]);
    for (size_t i = 1; i < authors.count; i++)
        note_position(scratch, finding, "called from", authors.items[i]);
    if (authors.count > 0) {
        finding->position = authors.items[0];
        tk_quote_source(scratch, finding);
    }
}

tk_status tk_import_report(const char *folder, const tk_import_options *given, const tk_frame *frames,
                           size_t count, const tk_diagnostic *finding, tk_error *error) {
    tk_import_options options;
    if (!finding || (count > 0 && !frames))
        return TK_FAIL(error, TK_INVALID, "reporting needs frames and a finding");
    TK_TRY(TK_READ_OPTIONS(&options, given, context, error));
    tk_builder builder;
    tk_error unwanted;
    tk_status status = tk_builder_open(&builder, &options, error ? error : &unwanted);
    if (status == TK_OK && folder)
        status = tk_builder_find_folder(&builder, folder, "the operator", &folder);
    if (status == TK_OK) {
        tk_diagnostic placed = *finding;
        tk_lines_place(&builder, folder, frames, count, &placed);
        tk_report(&TK_REPORTER(&options), &placed);
    }
    tk_builder_close(&builder);
    return status;
}

/* A call that is still running has its callers on the stack. One that has ended has only its own address. */
static size_t find_frames(const void *address, tk_frame frames[MOST_FRAMES]) {
    void *stack[MOST_FRAMES];
    size_t depth = (size_t)backtrace(stack, MOST_FRAMES), first = 0, count = 1;
    while (first < depth && stack[first] != address)
        first++;
    frames[0] = tk_frame_of((const char *)address - 1);
    for (; first + count < depth; count++)
        frames[count] = tk_frame_of((const char *)stack[first + count] - 1);
    return count;
}

void tk_lines_place_call(const char *folder, const tk_import_options *given, const void *address,
                         const tk_diagnostic *finding, const tk_reporter *then) {
    tk_frame frames[MOST_FRAMES];
    size_t count = find_frames(address, frames);
    tk_import_options options = *given;
    options.on_diagnostic = then->callback;
    options.diagnostic_context = then->context;
    if (tk_import_report(folder, &options, frames, count, finding, NULL) != TK_OK)
        tk_report(then, finding);
}
