/* Messages, diagnostics and JSON, and the memory to build them in. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli.h"

const tk_options cli_options = {.struct_size = sizeof cli_options, .on_diagnostic = cli_print_warning};

double cli_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void *or_exit(void *block) {
    if (!block) {
        fputs("tilekey: error: out of memory\n", stderr);
        exit(CLI_FAILED);
    }
    return block;
}

void *cli_alloc(size_t count, size_t item_size) {
    return or_exit(calloc(count ? count : 1, item_size));
}

void *cli_resize(void *block, size_t count, size_t item_size) {
    return or_exit(reallocarray(block, count ? count : 1, item_size));
}

TK_PRINTF(1, 0) static char *format_list(const char *format, va_list arguments) {
    char *text;
    return or_exit(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *cli_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

void cli_append(char **text, const char *separator, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *added = format_list(format, arguments);
    va_end(arguments);

    size_t length = *text ? strlen(*text) : 0;
    *text = cli_resize(*text, length + strlen(separator) + strlen(added) + 1, 1);
    stpcpy(stpcpy(*text + length, length > 0 ? separator : ""), added);
    free(added);
}

static size_t make_printable(char *text) {
    return tk_printable(text, strlen(text) + 1, text, strlen(text));
}

TK_PRINTF(2, 0) static int print_list(FILE *stream, const char *format, va_list arguments) {
    char *text = format_list(format, arguments);
    size_t length = make_printable(text);
    fputs(text, stream);
    free(text);
    return (int)length;
}

int cli_print(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = print_list(stream, format, arguments);
    va_end(arguments);
    return length;
}

TK_PRINTF(1, 0) static void print_error(const char *format, va_list arguments) {
    fflush(stdout); /* results stay before the error when both go to one file */
    fputs("tilekey: error: ", stderr);
    print_list(stderr, format, arguments);
    fputc('\n', stderr);
}

int cli_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    return CLI_FAILED;
}

int cli_usage_error(const cli_args *args, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    fprintf(stderr, "see 'tilekey %s --help'\n", args->command->name);
    return CLI_USAGE;
}

void cli_print_diagnostic(void *context, const tk_diagnostic *diagnostic) {
    (void)context;
    char text[8192];
    tk_diagnostic_format(diagnostic, text, sizeof text);
    fprintf(stderr, "%s\n", text);
}

void cli_print_warning(void *context, const tk_diagnostic *diagnostic) {
    if (diagnostic->severity != TK_ERROR)
        cli_print_diagnostic(context, diagnostic);
}

bool cli_write(void *context, const char *bytes, size_t length) {
    return fwrite(bytes, 1, length, context) == length;
}

json_t *cli_json_text(const char *text) {
    if (!text)
        return json_null();
    /* JSON escapes control characters itself, so only text that is not UTF-8 has to change. */
    json_t *string = json_string(text);
    if (!string) {
        char *copy = cli_format("%s", text);
        string = json_stringn(copy, make_printable(copy));
        free(copy);
    }
    return string;
}

json_t *cli_json_key(uint64_t key) {
    return json_sprintf("%" PRIu64, key);
}

int cli_print_json(json_t *document) {
    if (!document)
        return cli_fail("cannot express the report as JSON");
    json_dumpf(document, stdout, JSON_INDENT(2) | JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    putchar('\n');
    json_decref(document);
    return CLI_OK;
}
