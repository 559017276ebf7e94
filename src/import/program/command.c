#include "import/program/command.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"

typedef enum use {
    USE_COMPILING,
    USE_LINKING,
    USE_NONE,
    USE_REFUSED,
    USE_OBJECTS,
    USE_SYNTAX,
    USE_QUESTION,
    USE_OUTPUT,
    USE_LANGUAGE,
    USE_FOLDER,
    USE_DEFINE,
    USE_UNDEFINE,
    USE_INCLUDE,
    USE_LIBRARY,
    USE_ARCH,
    USE_CHIP,
    USE_AUTO_SYNC,
    USE_DEPENDENCIES,
    USE_DEPENDENCY_FILE,
    USE_DEPENDENCY_TARGET
} use;

/* These take a value, which is the rest of the word or else the next one. */
static const struct valued_flag {
    const char *name;
    use use;
} valued_flags[] = {
    {"-o", USE_OUTPUT},
    {"-x", USE_LANGUAGE},
    {"-I", USE_FOLDER},
    {"-isystem", USE_FOLDER},
    {"-iquote", USE_FOLDER},
    {"-idirafter", USE_FOLDER},
    {"-D", USE_DEFINE},
    {"-U", USE_UNDEFINE},
    {"-include", USE_INCLUDE},
    {"-l", USE_LIBRARY},
    {"-L", USE_LINKING},
    {"-Xlinker", USE_LINKING},
    {"-u", USE_LINKING},
    {"-z", USE_LINKING},
    {"-T", USE_LINKING},
    {"-MF", USE_DEPENDENCY_FILE},
    {"-MT", USE_DEPENDENCY_TARGET},
    {"-MQ", USE_DEPENDENCY_TARGET},
    {"--npu-arch", USE_ARCH},
    {"--npu-soc", USE_CHIP},
    {"-mllvm", USE_NONE},
};

/* The first pattern that matches decides, and what none matches goes to the compiler. */
static const struct plain_flags {
    use use;
    const char *patterns;
} plain_flags[] = {
    {USE_OBJECTS, "-c -dc"},
    {USE_SYNTAX, "-fsyntax-only"},
    {USE_REFUSED, "-E -S -M -MM -static -"},
    {USE_QUESTION, "--version -dumpversion -dumpfullversion -dumpmachine -print-*"},
    {USE_DEPENDENCIES, "-MD -MMD"},
    {USE_AUTO_SYNC, "--cce-auto-sync*"},
    {USE_LINKING, "-Wl,* -shared -static-* -rdynamic -pie -no-pie -s -fuse-ld=*"},
    /* They steer the device's compiler. */
    {USE_NONE, "--cce-* --asc-* --enable-simt --run-mode* --gcc-toolchain* --sanitizer -Xaicore-* -Xhost-*"},
    /* They are in force already, or cannot be: there are no warnings, and our headers need C++17. */
    {USE_NONE,
     "-O2 -fPIC -fpic -fPIE -fpie -pthread -pipe -v -MP -W* -pedantic* -std=*++1[147] -f*diagnostics-color*"},
};

/* The vendor's libraries, whose part ours plays. */
static const char vendor_libraries[] =
    "ascendcl acl_rt runtime ascendc_runtime ascend_hal ascend_dump ascendalog unified_dlog nnopbase opapi "
    "cust_opapi acl_op_compiler acl_op_executor tiling_api register platform graph_base c_sec mmpa "
    "error_manager profapi";

static const char source_endings[] = "*.asc *.cce *.cpp *.cc *.cxx *.c++ *.C *.c";

/* The standard library and our headers read these, so the precompiled header must see them. */
static const char early_macros[] = "_* NDEBUG NDEBUG=* ASCENDC_*";

typedef struct reader {
    tk_scratchpad *scratch;
    tk_command *command;
    bool all_are_sources; /* since -x */
    tk_error *error;
} reader;

static bool matches(reader *r, const char *word, const char *patterns) {
    tk_paths each = {0};
    tk_paths_split(r->scratch, patterns, " ", &each);
    for (size_t i = 0; i < each.count; i++)
        if (fnmatch(each.items[i], word, 0) == 0)
            return true;
    return false;
}

/* NULL if it is not there. */
static const char *absolute(reader *r, const char *path, bool is_folder) {
    char real[PATH_MAX];
    struct stat about;
    return realpath(path, real) && stat(real, &about) == 0 && !!S_ISDIR(about.st_mode) == is_folder
               ? tk_scratch_copy(r->scratch, real, strlen(real))
               : NULL;
}

static void add_for_linker(reader *r, const char *word) {
    TK_ADD(r->scratch, &r->command->inputs, (tk_command_input){word, NULL});
}

static tk_status take_file(reader *r, const char *word) {
    const char *path = absolute(r, word, false);
    bool is_source = r->all_are_sources || matches(r, word, source_endings);
    if (!path && *word != '@')
        return TK_FAIL(r->error, TK_NOT_FOUND, "there is no file '%s'", word);
    TK_ADD(r->scratch, &r->command->inputs, (tk_command_input){word, is_source ? path : NULL});
    r->command->source_count += is_source && path;
    return TK_OK;
}

/* A chip that was named before is more exact than its architecture. */
static tk_status take_arch(reader *r, const char *arch) {
    const tk_platform *chosen = r->command->platform, *each = chosen ? chosen : tk_platform_default();
    const char *digits = arch + strcspn(arch, "0123456789");
    for (size_t i = 0; each && tk_platform_npu_arch(each) != strtoul(digits, NULL, 10); i++)
        each = chosen ? NULL : tk_platform_at(i);
    if (!each && chosen)
        return TK_FAIL(r->error, TK_CONFLICT, "--npu-arch is %s, but %s is dav-%u", arch, chosen->name,
                       (unsigned)tk_platform_npu_arch(chosen));
    if (!each)
        return TK_FAIL(r->error, TK_NOT_FOUND,
                       "no chip of --npu-arch %s is modelled; dav-2201 and dav-3510 are", arch);
    r->command->platform = each;
    return TK_OK;
}

static void take_macro(reader *r, const char *text, bool defines) {
    size_t length = strcspn(text, "=");
    if (matches(r, text, early_macros))
        TK_ADD(r->scratch, &r->command->flags,
               tk_scratch_format(r->scratch, "-%c%s", defines ? 'D' : 'U', text));
    else
        TK_ADD(r->scratch, &r->command->directives,
               !defines ? tk_scratch_format(r->scratch, "#undef %s", text)
                        : tk_scratch_format(r->scratch, "#define %.*s %s", (int)length, text,
                                            text[length] ? text + length + 1 : "1"));
}

static tk_status take_valued(reader *r, const struct valued_flag *flag, const char *value) {
    tk_command *command = r->command;
    const char *path;
    switch (flag->use) {
    case USE_OUTPUT: command->output = value; break;
    case USE_LANGUAGE: r->all_are_sources = strcmp(value, "none") != 0; break;
    case USE_DEFINE:
    case USE_UNDEFINE: take_macro(r, value, flag->use == USE_DEFINE); break;
    case USE_DEPENDENCY_FILE: command->dependency_file = value; break;
    case USE_DEPENDENCY_TARGET: command->dependency_target = value; break;
    case USE_ARCH: return take_arch(r, value);
    case USE_CHIP: return tk_platform_find(value, &command->platform, r->error);
    case USE_FOLDER:
        if ((path = absolute(r, value, true)))
            TK_ADD(r->scratch, &command->include_folders, path);
        break;
    case USE_INCLUDE:
        path = absolute(r, value, false);
        TK_ADD(r->scratch, &command->directives,
               tk_scratch_format(r->scratch, "#include \"%s\"", path ? path : value));
        break;
    case USE_LIBRARY:
    case USE_LINKING:
        if (flag->use == USE_LINKING || !matches(r, value, vendor_libraries)) {
            add_for_linker(r, flag->name);
            add_for_linker(r, value);
        }
        break;
    default: break;
    }
    return TK_OK;
}

static tk_status take_plain(reader *r, const char *word, use its_use) {
    tk_command *command = r->command;
    switch (its_use) {
    case USE_COMPILING: TK_ADD(r->scratch, &command->flags, word); break;
    case USE_LINKING: add_for_linker(r, word); break;
    case USE_OBJECTS: command->goal = TK_MAX(command->goal, GOAL_OBJECTS); break;
    case USE_SYNTAX: command->goal = TK_MAX(command->goal, GOAL_SYNTAX); break;
    case USE_QUESTION: command->goal = GOAL_ANSWER; break;
    case USE_DEPENDENCIES: command->wants_dependencies = true; break;
    case USE_AUTO_SYNC: command->manual_sync = matches(r, word, "*=off *=false"); break;
    case USE_REFUSED:
        return TK_FAIL(
            r->error, TK_UNSUPPORTED,
            "'%s' is not supported: files are compiled into objects, shared libraries, or programs that "
            "load libtilekey",
            word);
    default: break;
    }
    return TK_OK;
}

static use use_of(reader *r, const char *word) {
    for (size_t i = 0; i < TK_COUNT_OF(plain_flags); i++)
        if (matches(r, word, plain_flags[i].patterns))
            return plain_flags[i].use;
    return USE_COMPILING;
}

static const struct valued_flag *find_valued(const char *word) {
    for (size_t i = 0; i < TK_COUNT_OF(valued_flags); i++)
        if (strncmp(word, valued_flags[i].name, strlen(valued_flags[i].name)) == 0)
            return &valued_flags[i];
    return NULL;
}

/* Compiling may work on a copy of a source, so the compiler would not notice this itself. */
static tk_status check_output(reader *r) {
    const tk_command *command = r->command;
    const char *output = command->output ? absolute(r, command->output, false) : NULL;
    for (size_t i = 0; output && i < command->inputs.count; i++)
        if (command->inputs.items[i].source && strcmp(command->inputs.items[i].source, output) == 0)
            return TK_FAIL(r->error, TK_INVALID, "the output '%s' is also a source", command->output);
    if (command->goal == GOAL_OBJECTS && command->output && command->source_count > 1)
        return TK_FAIL(r->error, TK_INVALID, "-c makes an object of each source, so -o can name only one's");
    bool has_input = command->goal == GOAL_LINK ? command->inputs.count > 0 : command->source_count > 0;
    return has_input || command->goal == GOAL_ANSWER
               ? TK_OK
               : TK_FAIL(r->error, TK_INVALID, "there is no file to compile; name an .asc or a .cpp file");
}

tk_status tk_command_read(tk_scratchpad *scratch, const char *const *words, size_t count,
                          const tk_platform *platform, tk_command *command, tk_error *error) {
    *command = (tk_command){.platform = platform};
    reader r = {.scratch = scratch, .command = command, .error = error};
    for (size_t i = 0; i < count; i++) {
        const char *word = words[i];
        use its_use = use_of(&r, word);
        const struct valued_flag *flag = its_use == USE_COMPILING ? find_valued(word) : NULL;
        const char *rest = flag ? word + strlen(flag->name) : NULL;
        if (flag && !*rest && i + 1 == count)
            return TK_FAIL(error, TK_INVALID, "%s needs a value", word);
        TK_TRY(*word != '-' ? take_file(&r, word)
               : !flag
                   ? take_plain(&r, word, its_use)
                   : take_valued(&r, flag, !*rest ? words[++i] : rest + (word[1] == '-' && *rest == '=')));
    }
    return scratch->ran_out ? TK_FAIL_NO_MEMORY(error) : check_output(&r);
}
