/* Events are written as they end, so a trace of any length takes no memory. */
#include "core/trace.h"

#include <inttypes.h>
#include <time.h>

#include "base/memory.h"
#include "base/text.h"

typedef struct slice {
    const char *call; /* NULL when none is open */
    uint32_t block, line;
    tk_pipe pipe;
    uint64_t start;
    size_t read, written;
} slice;

struct tk_tracer {
    tk_allocator allocator;
    tk_output output;
    const char *separator;
    uint64_t origin;
    slice open;
};

static uint64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

tk_tracer *tk_tracer_new(const tk_grid *grid) {
    tk_allocator allocator = tk_allocator_or_default(grid->allocator);
    tk_tracer *tracer = tk_alloc(&allocator, 1, sizeof *tracer);
    if (!tracer)
        return NULL;
    tracer->allocator = allocator;
    tracer->output = (tk_output){.write = grid->trace, .context = grid->trace_context};
    tracer->separator = "";
    tracer->origin = nanoseconds();
    tk_output_string(&tracer->output, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
    return tracer;
}

/* Viewers take process 0 for the kernel's idle task, and expect thread ids to be unique. */
static void begin_event(tk_tracer *tracer, const char *name, char phase, uint32_t block, tk_pipe pipe) {
    uint32_t process = (block + 1) * TK_PIPE_ALL;
    tk_output_format(&tracer->output,
                     "%s\n{\"name\":\"%s\",\"ph\":\"%c\",\"pid\":%" PRIu32 ",\"tid\":%" PRIu32,
                     tracer->separator, name, phase, process, process + pipe);
    tracer->separator = ",";
}

void tk_tracer_block(tk_tracer *tracer, uint32_t block) {
    begin_event(tracer, "process_name", 'M', block, TK_PIPE_S);
    tk_output_format(&tracer->output, ",\"args\":{\"name\":\"block %" PRIu32 "\"}}", block);
    for (tk_pipe pipe = TK_PIPE_S; pipe < TK_PIPE_ALL; pipe++) {
        begin_event(tracer, "thread_name", 'M', block, pipe);
        tk_output_format(&tracer->output, ",\"args\":{\"name\":\"%s\"}}", tk_pipe_name(pipe));
    }
}

/* In microseconds, and not through %f, whose decimal point depends on the host's locale. */
static void add_time(tk_tracer *tracer, const char *field, uint64_t time) {
    tk_output_format(&tracer->output, ",\"%s\":%" PRIu64 ".%03" PRIu64, field, time / 1000, time % 1000);
}

void tk_tracer_pause(tk_tracer *tracer) {
    slice *open = &tracer->open;
    if (!open->call)
        return;
    uint64_t end = nanoseconds();
    begin_event(tracer, open->call, 'X', open->block, open->pipe);
    add_time(tracer, "ts", open->start - tracer->origin);
    add_time(tracer, "dur", end - open->start);
    tk_output_format(&tracer->output,
                     ",\"args\":{\"line\":%" PRIu32 ",\"bytes read\":%zu,\"bytes written\":%zu}}", open->line,
                     open->read, open->written);
    open->call = NULL;
}

void tk_tracer_call(tk_tracer *tracer, const tk_core *core) {
    tk_tracer_pause(tracer);
    uint32_t line = tk_source_line(core->grid, core->position.line);
    tracer->open = (slice){core->call, core->block, line, core->pipe, nanoseconds(), 0, 0};
}

void tk_tracer_count(tk_tracer *tracer, size_t bytes, bool written) {
    *(written ? &tracer->open.written : &tracer->open.read) += bytes;
}

bool tk_tracer_finish(tk_tracer *tracer) {
    tk_tracer_pause(tracer);
    tk_output_string(&tracer->output, "\n]}\n");
    bool written = !tracer->output.failed;
    tk_free(&tracer->allocator, tracer);
    return written;
}
