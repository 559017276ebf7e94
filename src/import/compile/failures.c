#include "import/compile/failures.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/diagnostic.h"
#include "base/error.h"
#include "import/compile/devkit.h"
#include "import/compile/glance.h"
#include "import/compile/layout.h"

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return *line ? line + 1 : NULL;
}

static const char *rest_of_line(tk_scratchpad *scratch, const char *at) {
    return tk_scratch_copy(scratch, at, strcspn(at, "\n"));
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* ---- Where the vendor keeps things ---- */

static const struct checkout {
    const char *name, *mark; /* the mark is a folder that only it has */
    const char *starts[8];   /* of its headers' names */
} checkouts[] = {
    {"opbase", "pkg_inc/op_common", {"atvoss/", "op_common/", "op_host/util/"}},
    {"asc-devkit", "include/adv_api", {"adv_api/", "tiling/", "lib/", "utils/tiling/"}},
};

static const char *const closed_starts[] = {"acl/",       "aclnn",       "hccl/",          "opdev/",
                                            "runtime/rt", "runtime/dev", "runtime/kernel", "toolchain/",
                                            "mmpa/",      NULL};

static bool starts_with_any(const char *text, const char *const *starts) {
    while (*starts && !starts_with(text, *starts))
        starts++;
    return *starts;
}

static bool is_given(tk_builder *builder, const struct checkout *checkout) {
    for (size_t i = 0; i < builder->checkouts.count; i++)
        if (tk_stamps_see_folder(
                &builder->stamps,
                tk_scratch_format(&builder->scratch, "%s/%s", builder->checkouts.items[i], checkout->mark)))
            return true;
    return false;
}

static const char *advise_on_header(tk_builder *builder, const char *name) {
    for (const struct checkout *each = checkouts; each < checkouts + TK_COUNT_OF(checkouts); each++)
        if (starts_with_any(name, each->starts))
            return tk_scratch_format(
                &builder->scratch,
                is_given(builder, each)
                    ? "such headers are in %s, but the checkout that was given lacks this one: try another version"
                    : "it is in the vendor's repository %s: name a checkout of that with --with DIR or TILEKEY_WITH",
                each->name);
    if (starts_with(name, "nlohmann/"))
        return "it is the JSON library that the vendor's builds download; on Debian, install nlohmann-json3-dev";
    if (starts_with(name, "gtest/") || starts_with(name, "gmock/"))
        return "it is GoogleTest's; on Debian, install libgtest-dev and libgmock-dev";
    if (starts_with_any(name, closed_starts))
        return "it belongs to the vendor's closed libraries, so this operator needs the vendor's toolkit; "
               "to import it, put the code that uses them behind an #if";
    return "name its folder with -I DIR, or the checkout that has it with --with DIR";
}

/* Our tiling_api.h and kernel_operator.h are whole only with asc-devkit, so a name is missing and no header.
 */
static const char *advise_on_name(tk_builder *builder, const tk_step *step, const char *message) {
    if (tk_devkit_find(builder))
        return NULL;
    if (tk_devkit_is_meant(message))
        return "that is one of the rarer high-level calls, which are in the vendor's repository asc-devkit: name a checkout of that with --with DIR or TILEKEY_WITH";
    for (size_t i = 0; i < step->inputs.count; i++)
        if (strcmp(tk_path_name(step->inputs.items[i]), "tiling_api.h") == 0)
            return "if that is of the tiling API (matmul tiling, Get*TmpSize), name a checkout of the vendor's "
                   "repository asc-devkit with --with DIR or TILEKEY_WITH";
    return NULL;
}

/* ---- The compiler's log ---- */

/* Reads "/FILE:LINE" and maybe ":COLUMN" at `at`. Returns what follows, or NULL. */
static const char *read_position(tk_scratchpad *scratch, const char *at, tk_position *position) {
    const char *line_end = at + strcspn(at, "\n");
    for (const char *colon = at;
         *at == '/' && (colon = memchr(colon + 1, ':', (size_t)(line_end - colon)));) {
        char *end;
        uint32_t line = (uint32_t)strtoul(colon + 1, &end, 10);
        if (!isdigit((unsigned char)colon[1]) || !strchr(":,", *end))
            continue;
        *position = (tk_position){tk_scratch_copy(scratch, at, (size_t)(colon - at)), line, 0};
        if (*end == ':' && isdigit((unsigned char)end[1]))
            position->column = (uint32_t)strtoul(end + 1, &end, 10);
        return end;
    }
    return NULL;
}

/* Around an error, the log has the macros and templates that led to it, and then the includes. */
static bool find_users_position(tk_builder *builder, const tk_step *step, tk_position *position) {
    for (int includes = 0; includes <= 1; includes++)
        for (const char *line = step->log; line; line = next_line(line)) {
            const char *at = line + strspn(line, " ");
            at += starts_with(at, "In file included ") ? strlen("In file included ") : 0;
            at = !includes ? line : starts_with(at, "from ") ? at + strlen("from ") : "";
            if (read_position(&builder->scratch, at, position) &&
                tk_builder_is_users(builder, step->source, position->file))
                return true;
        }
    return false;
}

static const char *find_first_error(tk_scratchpad *scratch, const char *log, tk_position *position) {
    for (const char *line = log; line; line = next_line(line)) {
        const char *rest = read_position(scratch, line, position);
        if (rest && (starts_with(rest, ": error: ") || starts_with(rest, ": fatal error: ")))
            return rest_of_line(scratch, strstr(rest, "error: ") + strlen("error: "));
    }
    return NULL;
}

/* g++ says "NAME: No such file or directory", and clang++ "'NAME' file not found". */
static const char *missing_header(tk_scratchpad *scratch, const char *message) {
    const char *end = strstr(message, ": No such file or directory");
    if (!end && *message == '\'' && (end = strstr(message, "' file not found")))
        message++;
    return end ? tk_scratch_copy(scratch, message, (size_t)(end - message)) : NULL;
}

/* Without the host's struct of a name, a field of the tiling API gets the kernel's, which takes no nullptr.
 */
static bool is_about_a_missing_name(const char *message) {
    return strstr(message, "nullptr_t") || strstr(message, "declar") ||
           strstr(message, "does not name a type") || strstr(message, "member") ||
           strstr(message, "namespace") || strstr(message, "unknown type");
}

void tk_quote_source(tk_scratchpad *scratch, tk_diagnostic *diagnostic) {
    const char *file = diagnostic->position.file;
    const char *line = file ? tk_scratch_read(scratch, file, NULL) : NULL;
    for (uint32_t i = 1; line && i < diagnostic->position.line; i++)
        line = next_line(line);
    diagnostic->source_line = line;
    diagnostic->source_length = line ? strcspn(line, "\n") : 0;
}

static tk_status report(tk_builder *builder, tk_diagnostic *diagnostic, tk_status status) {
    tk_quote_source(&builder->scratch, diagnostic);
    tk_reporter reporter = TK_REPORTER(builder->options);
    return tk_report_failure(&reporter, diagnostic, status, builder->error);
}

static tk_status check_for_room(tk_builder *builder, const char *log) {
    static const char *const signs[] = {"No space left on device", "Disk quota exceeded", "File too large",
                                        "File size limit exceeded"};
    for (size_t i = 0; i < TK_COUNT_OF(signs); i++)
        if (strstr(log, signs[i]))
            return TK_FAIL(builder->error, TK_IO,
                           "the compiler cannot write in the cache %s: %s\n"
                           "note: the folder may be deleted, and XDG_CACHE_HOME moves it",
                           builder->cache.folder, signs[i]);
    return TK_OK;
}

/* A kernel for hardware that is not modelled fails at the first name or header of its API, so those tell. */
static const char *unmodelled_need(const char *text) {
    static const struct {
        const char *stem, *need;
    } signs[] = {{"matmul", "the cube unit"},
                 {"cube", "the cube unit"},
                 {"hccl", "communication between chips"},
                 {"hcomm", "communication between chips"},
                 {"mc2", "communication between chips"}};
    for (size_t i = 0; i < TK_COUNT_OF(signs); i++)
        if (strcasestr(text, signs[i].stem))
            return signs[i].need;
    return NULL;
}

static tk_status refuse_unmodelled(tk_builder *builder, const tk_step *step, const char *message,
                                   tk_position met) {
    size_t home_length;
    const char *header = missing_header(&builder->scratch, message), *vendors = strstr(met.file, "/adv_api/");
    const char *quoted = strchr(message, '\''), *stated = strstr(message, " needs the cube unit");
    const char *name = header ? header : vendors ? vendors + 1 : "";
    if (stated)
        name = tk_scratch_copy(&builder->scratch, tk_glance_word_before(message, stated),
                               (size_t)(stated - tk_glance_word_before(message, stated)));
    else if (!*name && quoted && is_about_a_missing_name(message))
        name = tk_scratch_copy(&builder->scratch, quoted + 1, strcspn(quoted + 1, "'"));
    const char *need = unmodelled_need(stated ? stated : name);
    if (!need || (!step->has_kernels && tk_path_side(step->source, &home_length) != SIDE_KERNEL))
        return TK_OK;
    tk_position users;
    if (!tk_builder_is_users(builder, step->source, met.file) && find_users_position(builder, step, &users))
        met = users;
    return TK_FAIL(builder->error, TK_UNSUPPORTED, "%s:%u: %s needs %s, and only the vector core is modelled",
                   met.file, met.line, name, need);
}

tk_status tk_fail_compiling(tk_builder *builder, const tk_step *step) {
    tk_scratchpad *scratch = &builder->scratch;
    TK_TRY(check_for_room(builder, step->log));
    tk_position met, users;
    const char *message = find_first_error(scratch, step->log, &met);
    if (!message)
        return TK_FAIL(builder->error, TK_SYSTEM, "cannot compile %s: %.*s", step->source,
                       (int)strlen(step->log) - 1, step->log);

    TK_TRY(refuse_unmodelled(builder, step, message, met));
    const char *header = missing_header(scratch, message);
    tk_diagnostic diagnostic =
        header ? tk_diagnostic_of(TK_FINDING(HEADER_NOT_FOUND),
                                  tk_scratch_format(scratch, "cannot find the header %s", header),
                                  advise_on_header(builder, header))
               : tk_diagnostic_of(TK_FINDING(COMPILE_ERROR), message, NULL);
    if (!header && is_about_a_missing_name(message))
        diagnostic.note = advise_on_name(builder, step, message);
    diagnostic.position = met;
    if (!tk_builder_is_users(builder, step->source, met.file)) {
        const char *aside = tk_scratch_format(scratch, "the compiler was reading %s", step->source);
        if (find_users_position(builder, step, &users)) {
            diagnostic.position = users;
            aside = tk_scratch_format(scratch, "the compiler met this in %s:%u", met.file, met.line);
        }
        diagnostic.note =
            diagnostic.note ? tk_scratch_format(scratch, "%s; %s", aside, diagnostic.note) : aside;
    }
    return report(builder, &diagnostic, header ? TK_NOT_FOUND : TK_SYNTAX);
}

/* ---- The linker's log ---- */

enum { LONGEST_PARAMETERS = 80 };

/* GNU ld and gold quote the symbol, and lld does not. */
tk_paths tk_undefined_symbols(tk_scratchpad *scratch, const char *log) {
    static const char *const phrases[] = {"undefined reference to ",
                                          "undefined symbol: ", "undefined hidden symbol: "};
    tk_paths symbols = {0};
    for (size_t i = 0; i < TK_COUNT_OF(phrases); i++)
        for (const char *at = log; (at = strstr(at, phrases[i]));) {
            at += strlen(phrases[i]);
            at += *at == '`' || *at == '\'';
            tk_paths_add_once(scratch, &symbols, tk_scratch_copy(scratch, at, strcspn(at, "'\n")));
        }
    return symbols;
}

static tk_position find_use(tk_scratchpad *scratch, const char *log, const char *symbol) {
    tk_position position = {0};
    for (const char *line = log; line && !position.file; line = next_line(line)) {
        const char *text = rest_of_line(scratch, line), *after_linker = strstr(text, "ld: /");
        if (strstr(text, "undefined") && strstr(text, symbol))
            read_position(scratch, after_linker ? after_linker + strlen("ld: ") : text, &position);
    }
    return position;
}

tk_status tk_fail_linking(tk_builder *builder, const char *log) {
    tk_scratchpad *scratch = &builder->scratch;
    TK_TRY(check_for_room(builder, log));
    tk_paths symbols = tk_undefined_symbols(scratch, log);
    if (symbols.count == 0) {
        const char *twice = strstr(log, "multiple definition of");
        return TK_FAIL(builder->error, TK_INVALID, "cannot link: %s",
                       twice ? rest_of_line(scratch, twice) : tk_scratch_copy(scratch, log, strlen(log) - 1));
    }
    /* Parameters of the standard library's types can fill a page. */
    const char *name = symbols.items[0], *parameters = strchrnul(name, '(');
    if (strlen(parameters) > LONGEST_PARAMETERS)
        name = tk_scratch_format(scratch, "%.*s(...)", (int)(parameters - name), name);
    const char *others =
        symbols.count > 1 ? tk_scratch_format(scratch, ", or %zu other symbols", symbols.count - 1) : "";
    tk_diagnostic diagnostic = tk_diagnostic_of(
        TK_FINDING(UNDEFINED_SYMBOL), tk_scratch_format(scratch, "no source defines %s%s", name, others),
        "name the checkout that has it with --with DIR; if it is in the vendor's closed libraries, this "
        "operator needs the vendor's toolkit");
    diagnostic.position = find_use(scratch, log, symbols.items[0]);
    return report(builder, &diagnostic, TK_NOT_FOUND);
}
