#include "import/compile/steps.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "import/compile/layout.h"
#include "import/compile/process.h"

enum { MAX_PROCESSES = 32, MAX_LOG_BYTES = 1 << 20 };

typedef struct process {
    tk_step *step;
    tk_digest key;
    pid_t id;
    int pipe; /* its stdout and stderr */
    const char *product, *dependencies, *stand_ins;
    TK_ARRAY(char) log;
} process;

typedef struct runner {
    tk_builder *builder;
    TK_ARRAY(tk_step *) waiting;
    process running[MAX_PROCESSES];
    size_t running_count;
    tk_status status;
    bool has_failed_step;
} runner;

static void digest_stand_ins(tk_digest *key, const tk_stand_ins *files) {
    for (size_t i = 0; i < files->count; i++) {
        tk_digest_add_text(key, files->items[i].name);
        tk_digest_add_text(key, files->items[i].text);
    }
}

static tk_digest key_of(const tk_builder *builder, const tk_step *step) {
    tk_digest key = builder->toolchain;
    tk_digest_add_texts(&key, &step->arguments);
    tk_digest_add_texts(&key, &step->inputs);
    digest_stand_ins(&key, &step->stand_ins);
    digest_stand_ins(&key, &step->overlay);
    return key;
}

static bool take_from_cache(tk_builder *builder, tk_step *step) {
    tk_record record;
    if (step->output || !tk_cache_find(&builder->cache, key_of(builder, step), &builder->stamps, &record))
        return false;
    step->product = record.product;
    step->read = record.inputs;
    return true;
}

/* ---- Starting ---- */

static tk_status write_files(tk_builder *builder, const char *folder, const tk_stand_ins *files) {
    for (size_t i = 0; i < files->count; i++)
        TK_TRY(tk_cache_write(&builder->cache,
                              tk_scratch_format(&builder->scratch, "%s/%s", folder, files->items[i].name),
                              files->items[i].text, builder->error));
    return TK_OK;
}

/* The overlay mirrors the file system, so the includes between its files stay within it. */
static tk_status add_arguments(tk_builder *builder, process *p, tk_paths *words) {
    tk_scratchpad *scratch = &builder->scratch;
    const tk_step *step = p->step;
    if (step->stand_ins.count || step->overlay.count)
        p->stand_ins = tk_cache_temporary(&builder->cache, p->key, ".include");
    const char *mirror = step->overlay.count ? tk_scratch_format(scratch, "%s/overlay", p->stand_ins) : NULL;
    for (size_t i = 0; i < step->arguments.count; i++) {
        const char *word = step->arguments.items[i];
        if (mirror && strncmp(word, "-I/", strlen("-I/")) == 0)
            TK_ADD(scratch, words, tk_scratch_format(scratch, "-I%s%s", mirror, word + strlen("-I")));
        bool is_mirrored = mirror && strcmp(word, step->source) == 0;
        TK_ADD(scratch, words, is_mirrored ? tk_scratch_format(scratch, "%s%s", mirror, word) : word);
    }
    TK_TRY(write_files(builder, mirror, &step->overlay));
    if (step->stand_ins.count == 0)
        return TK_OK;
    /* They lie deep enough that their names may climb. */
    const char *folder = tk_scratch_format(scratch, "%s" TK_STAND_IN_DEPTH, p->stand_ins);
    TK_ADD_WORDS(scratch, words, "-idirafter", folder);
    return write_files(builder, folder, &step->stand_ins);
}

static tk_status start(tk_builder *builder, process *p) {
    const tk_import_options *options = builder->options;
    tk_scratchpad *scratch = &builder->scratch;
    tk_paths words = {0};
    p->product =
        p->step->output ? p->step->output : tk_cache_temporary(&builder->cache, p->key, p->step->suffix);
    p->dependencies = tk_cache_temporary(&builder->cache, p->key, ".d");
    tk_paths_add_all(scratch, &words, builder->compiler.items, builder->compiler.count);
    TK_TRY(add_arguments(builder, p, &words));
    if (p->step->source)
        TK_ADD_WORDS(scratch, &words, "-MD", "-MT", "product", "-MF", p->dependencies);
    TK_ADD_WORDS(scratch, &words, "-o", p->product, NULL);
    if (scratch->ran_out)
        return TK_FAIL_NO_MEMORY(builder->error);

    if (options->on_progress &&
        !options->on_progress(options->context, p->step->source, builder->steps_done, builder->step_count))
        return TK_FAIL(builder->error, TK_CANCELLED, "the build was cancelled");
    if (options->on_command)
        options->on_command(options->context, words.items);
    errno = tk_process_start(scratch, &words, &p->id, &p->pipe);
    return errno ? TK_FAIL(builder->error, TK_SYSTEM, "cannot run the compiler %s: %m", words.items[0])
                 : TK_OK;
}

/* Starts the first step that no other build is making. With nothing else to do, it waits for that build. */
static bool start_next(runner *r) {
    tk_builder *builder = r->builder;
    size_t at = 0;
    while (at < r->waiting.count &&
           !tk_cache_claim(&builder->cache, key_of(builder, r->waiting.items[at]), false))
        at++;
    if (at == r->waiting.count && (at == 0 || r->running_count))
        return false;
    if (at == r->waiting.count)
        tk_cache_claim(&builder->cache, key_of(builder, r->waiting.items[at = 0]), true);

    tk_step *step = r->waiting.items[at];
    memmove(r->waiting.items + at, r->waiting.items + at + 1, (--r->waiting.count - at) * sizeof step);
    process *p = &r->running[r->running_count];
    *p = (process){.step = step, .key = key_of(builder, step)};
    if (take_from_cache(builder, step))
        builder->step_count--;
    else if ((r->status = start(builder, p)) == TK_OK)
        return ++r->running_count;
    tk_cache_release(&builder->cache, p->key);
    return true;
}

/* ---- Finishing ---- */

/* Reads the rule "product: FILE..." that -MD writes for make. */
static void read_dependencies(tk_scratchpad *scratch, char *text, tk_paths *files) {
    for (char *from = text + strcspn(text, " \n"); *from;) {
        if (*from == ' ' || *from == '\n' || (from[0] == '\\' && from[1] == '\n')) {
            from++;
            continue;
        }
        char *to = from;
        TK_ADD(scratch, files, to);
        for (; *from && *from != ' ' && *from != '\n'; *to++ = *from++)
            from +=
                (from[0] == '\\' && from[1] && strchr(" \t#", from[1])) || (from[0] == '$' && from[1] == '$');
        from += *from != '\0';
        *to = '\0';
    }
}

static tk_status keep_product(tk_builder *builder, const process *p) {
    tk_scratchpad *scratch = &builder->scratch;
    tk_record record = {.product = p->product};
    tk_paths listed = {0};
    char *text = p->step->source ? tk_scratch_read(scratch, p->dependencies, NULL) : NULL;
    if (text)
        read_dependencies(scratch, text, &listed);
    tk_paths_add_all(scratch, &record.inputs, p->step->inputs.items, p->step->inputs.count);
    for (size_t i = 0; i < listed.count; i++)
        if (!tk_path_is_within(listed.items[i], builder->cache.folder))
            TK_ADD(scratch, &record.inputs, listed.items[i]);
    TK_TRY(
        tk_cache_adopt(&builder->cache, p->key, &builder->stamps, &record, p->step->suffix, builder->error));
    p->step->product = record.product;
    p->step->read = record.inputs;
    return tk_cache_record(&builder->cache, p->key, &builder->stamps, &record, builder->error);
}

static void finish(runner *r, process *p) {
    tk_builder *builder = r->builder;
    int status = 0;
    close(p->pipe);
    /* In a host that reaps children itself, the product has to tell. */
    bool has_status = TEMP_FAILURE_RETRY(waitpid(p->id, &status, 0)) == p->id;
    if (status != 0 || (!has_status && access(p->product, F_OK) != 0)) {
        const char *ending = WIFSIGNALED(status) ? "was ended by signal" : "failed with status";
        p->step->log = tk_scratch_format(&builder->scratch, "%.*sthe compiler %s %d\n", (int)p->log.count,
                                         p->log.items ? p->log.items : "", ending,
                                         WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
        r->has_failed_step = true;
    } else if (p->step->output) {
        p->step->product = p->product;
    } else if (r->status == TK_OK) {
        r->status = keep_product(builder, p);
    }
    if (!p->step->output)
        unlink(p->product);
    unlink(p->dependencies);
    if (p->stand_ins)
        tk_cache_remove(p->stand_ins);
    tk_cache_release(&builder->cache, p->key);
    builder->steps_done++;
    *p = r->running[--r->running_count];
}

/* False once the process has closed its output. */
static bool read_output(tk_scratchpad *scratch, process *p) {
    char bytes[4096];
    ssize_t got = TEMP_FAILURE_RETRY(read(p->pipe, bytes, sizeof bytes));
    if (got > 0 && p->log.count < MAX_LOG_BYTES &&
        TK_RESERVE(&scratch->allocator, &p->log, p->log.count + (size_t)got)) {
        memcpy(p->log.items + p->log.count, bytes, (size_t)got);
        p->log.count += (size_t)got;
    }
    return got > 0;
}

static void await_output(runner *r) {
    struct pollfd pipes[MAX_PROCESSES];
    for (size_t i = 0; i < r->running_count; i++)
        pipes[i] = (struct pollfd){.fd = r->running[i].pipe, .events = POLLIN};
    poll(pipes, r->running_count, -1);
    for (size_t i = r->running_count; i-- > 0;)
        if (pipes[i].revents && !read_output(&r->builder->scratch, &r->running[i]))
            finish(r, &r->running[i]);
}

tk_status tk_steps_run(tk_builder *builder, tk_step *steps, size_t count) {
    runner r = {.builder = builder};
    for (size_t i = 0; i < count; i++)
        if (!take_from_cache(builder, &steps[i]))
            TK_ADD(&builder->scratch, &r.waiting, &steps[i]);
    if (builder->scratch.ran_out)
        return TK_FAIL_NO_MEMORY(builder->error);
    builder->step_count += r.waiting.count;

    cpu_set_t usable;
    size_t most = MAX_PROCESSES;
    if (sched_getaffinity(0, sizeof usable, &usable) == 0)
        most = TK_MIN((size_t)CPU_COUNT(&usable), most);
    for (;;) {
        while (r.status == TK_OK && !r.has_failed_step && r.running_count < most && start_next(&r))
            continue;
        if (r.running_count == 0)
            return r.status;
        await_output(&r);
    }
}
