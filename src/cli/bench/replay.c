/* Reading the keys that tilekey bench replays.
 *
 * A file in which some line labels a key is a log, and its other lines are passed over, even if they are
 * numbers. Any other file is a list. There only headings and comments are passed over, and the rest must be
 * keys, so that a row of several numbers is never dropped or misread. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "source/loader.h"
#include "source/log_line.h"

/* What spreadsheets and lists in code put around a key. */
#define PADDING " \t,;\""
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

typedef struct replay_reader {
    const char *path;
    cli_key_forms *forms;
    cli_keys_read *read;
    size_t capacity;
    size_t line_number, text_lines;
    bool is_log;
    char *fault; /* the first, if the file turns out to be a list */
} replay_reader;

static int add_key(replay_reader *reader, uint64_t key) {
    cli_keys_read *read = reader->read;
    if (read->count == CLI_BENCH_MOST_KEYS)
        return cli_fail("%s:%zu: at most %d keys can be replayed; give the lines before this one",
                        reader->path, reader->line_number, CLI_BENCH_MOST_KEYS);
    if (read->count == reader->capacity) {
        reader->capacity = 2 * reader->capacity + 64;
        read->keys = cli_resize(read->keys, reader->capacity, sizeof *read->keys);
    }
    read->keys[read->count++] = key;
    return CLI_OK;
}

static char *trimmed(char *line) {
    line += strspn(line, PADDING);
    size_t length = strlen(line);
    while (length > 0 && strchr(PADDING, line[length - 1]))
        line[--length] = '\0';
    return line;
}

/* A comment may follow the key, and its words must not pass for a label. */
static bool is_listed_key(const char *line, uint64_t *key) {
    char *before = cli_format("%.*s", (int)strcspn(line, "#"), line);
    bool is_key = tk_key_parse(trimmed(before), key, NULL) == TK_OK;
    free(before);
    return is_key;
}

static int read_line(replay_reader *reader, char *line) {
    line = trimmed(line);
    if (!line[0] || line[0] == '#')
        return CLI_OK;
    reader->text_lines++;
    uint64_t key;
    tk_error error;
    bool is_labelled = false;
    tk_status status =
        is_listed_key(line, &key) ? TK_OK : cli_find_key(reader->forms, line, &key, &is_labelled, &error);
    if (status != TK_OK && is_labelled)
        return cli_fail("%s:%zu: %s", reader->path, reader->line_number, error.message);
    if (is_labelled && !reader->is_log) {
        reader->is_log = true;
        reader->read->count = 0;
    }
    if (status == TK_OK)
        return is_labelled == reader->is_log ? add_key(reader, key) : CLI_OK;

    bool is_heading = reader->read->count == 0 && (isalpha((unsigned char)line[0]) || line[0] & 0x80);
    if (!is_heading && !reader->fault)
        reader->fault =
            status == TK_NOT_FOUND
                ? cli_format(
                      "%s:%zu: '%.80s' is not a key: write one alone on each line, in decimal or in hex after "
                      "0x, or give a log that labels them, as in 'tiling key: 5'",
                      reader->path, reader->line_number, line)
                : cli_format("%s:%zu: %s", reader->path, reader->line_number, error.message);
    return CLI_OK;
}

/* Text up to a line feed, in which a carriage return ends a line too. */
static int read_lines(replay_reader *reader, char *text, size_t length) {
    if (memchr(text, '\0', length))
        return cli_fail("%s is binary or UTF-16; save it as UTF-8 text", reader->path);
    if (reader->line_number == 0 && strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    int status = CLI_OK;
    do {
        reader->line_number++;
        status = read_line(reader, strsep(&text, "\r\n"));
    } while (status == CLI_OK && text && text[0] && text[0] != '\n');
    return status;
}

static int read_file(replay_reader *reader, FILE *file) {
    char *text = NULL;
    size_t size = 0;
    int status = CLI_OK;
    for (ssize_t length; status == CLI_OK && (length = getline(&text, &size, file)) > 0;)
        status = read_lines(reader, text, (size_t)length);
    if (status == CLI_OK && !feof(file))
        status = cli_fail("cannot read %s: %s", reader->path, strerror(errno));
    free(text);
    if (status == CLI_OK && reader->fault && !reader->is_log)
        return cli_fail("%s", reader->fault);
    if (status == CLI_OK && reader->read->count == 0)
        return cli_fail("there is no key in %s: give one on each line, or a log that labels them",
                        reader->path);
    return status;
}

int cli_read_replay(const char *path, cli_keys_read *read) {
    *read = (cli_keys_read){0};
    FILE *file = fopen(cli_source_path(path), "rb");
    if (!file)
        return cli_fail("cannot read %s: %s", path, strerror(errno));
    replay_reader reader = {.path = path, .forms = cli_key_forms_new(), .read = read};
    int status = read_file(&reader, file);
    read->skipped_lines = reader.text_lines - read->count;
    free(reader.fault);
    cli_key_forms_free(reader.forms);
    fclose(file);
    return status;
}
