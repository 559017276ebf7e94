/* Files of a workspace: reading them, and turning a location back into a line and column. */
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "source/files/workspace.h"

static bool fail_errno(tk_workspace *workspace, const char *path) {
    if (tk_workspace_ok(workspace))
        tk_fail_errno(&workspace->error, "read", path);
    return false;
}

const char *tk_workspace_shown(const tk_workspace *workspace, const char *path) {
    size_t length = workspace->here ? strlen(workspace->here) : 0;
    bool inside = length && strncmp(path, workspace->here, length) == 0 && path[length] == '/';
    return inside ? path + length + 1 : path;
}

/* Adds a file with room for its text. */
static tk_file *add_file(tk_workspace *workspace, const char *path, const char *shown, size_t length) {
    if (length > TK_SOURCE_MAX_FILE_BYTES) {
        tk_workspace_fail(workspace, TK_LIMIT, "%s has %zu bytes, and a source file may have %d", shown,
                          length, TK_SOURCE_MAX_FILE_BYTES);
        return NULL;
    }
    tk_file *file = tk_arena_alloc(&workspace->arena, 1, sizeof *file);
    if (!tk_workspace_got(workspace, file) || !TK_APPEND(workspace, &workspace->files, file))
        return NULL;
    const tk_file *previous =
        workspace->files.count > 1 ? workspace->files.items[workspace->files.count - 2] : NULL;
    file->start = previous ? previous->start + previous->length + 1 : 1;
    file->path = tk_arena_string(&workspace->arena, path);
    file->shown = tk_arena_string(&workspace->arena, shown);
    file->text = tk_alloc(&workspace->arena.allocator, length + 1, 1);
    if (!tk_workspace_got(workspace, file->path && file->shown && file->text))
        return NULL;
    file->length = (uint32_t)length;
    file->folder = tk_folder_get(workspace, path, (size_t)(strrchr(path, '/') - path));
    return file->folder ? file : NULL;
}

/* Drops a byte order mark, and makes a lone carriage return a newline. */
static void tidy_text(tk_file *file) {
    if (strncmp(file->text, "\xEF\xBB\xBF", 3) == 0)
        memmove(file->text, file->text + 3, (file->length -= 3) + 1);
    for (char *at = file->text; (at = strchr(at, '\r')); at++)
        if (at[1] != '\n')
            *at = '\n';
}

static bool index_file(tk_workspace *workspace, tk_names *names, const char *name, tk_file *file) {
    tk_name *entry = tk_names_enter(names, &workspace->arena.allocator, name, strlen(name));
    if (entry)
        entry->value = file;
    return tk_workspace_got(workspace, entry);
}

static bool finish_file(tk_workspace *workspace, tk_file *file) {
    workspace->file_bytes += file->length;
    if (memchr(file->text, '\0', file->length))
        return tk_workspace_fail(workspace, TK_SYNTAX,
                                 "%s is binary or UTF-16; a source is UTF-8 or GBK text", file->shown);
    tidy_text(file);
    return index_file(workspace, &workspace->files_by_path, file->path, file) &&
           index_file(workspace, &workspace->files_by_shown, file->shown, file);
}

static tk_file *read_file(tk_workspace *workspace, int descriptor, const char *path, const char *shown) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        tk_workspace_fail(workspace, TK_IO, "%s is not a regular file", shown);
        return NULL;
    }
    tk_file *file = add_file(workspace, path, shown, (size_t)status.st_size);
    for (uint32_t done = 0; file && done < file->length;) {
        ssize_t count = read(descriptor, file->text + done, file->length - done);
        if (count < 0) {
            fail_errno(workspace, shown);
            return NULL;
        }
        if (count == 0)
            file->length = done;
        done += (uint32_t)count;
    }
    return file;
}

static tk_file *open_file(tk_workspace *workspace, const char *path, const char *shown) {
    tk_file *file = tk_names_get(&workspace->files_by_path, path, strlen(path));
    if (file)
        return file;
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        fail_errno(workspace, shown);
        return NULL;
    }
    file = read_file(workspace, descriptor, path, shown);
    close(descriptor);
    return file && finish_file(workspace, file) ? file : NULL;
}

tk_file *tk_file_open(tk_workspace *workspace, const char *path) {
    return open_file(workspace, path, tk_workspace_shown(workspace, path));
}

tk_file *tk_file_open_named(tk_workspace *workspace, const char *path) {
    char real[PATH_MAX];
    if (realpath(path, real))
        return tk_file_open(workspace, real);
    fail_errno(workspace, path);
    return NULL;
}

static tk_file *add_text(tk_workspace *workspace, const char *path, const char *shown, const char *text,
                         size_t length) {
    const char *slash = strrchr(path, '/');
    const char *folder =
        slash ? tk_arena_substring(&workspace->arena, path, (size_t)(slash - path) + 1) : ".";
    if (!tk_workspace_got(workspace, folder))
        return NULL;
    char real[PATH_MAX];
    const char *absolute = tk_arena_format(
        &workspace->arena, "%s/%s", realpath(folder, real) ? real : "/nowhere", slash ? slash + 1 : path);
    tk_file *file =
        tk_workspace_got(workspace, absolute) ? add_file(workspace, absolute, shown, length) : NULL;
    if (file && length)
        memcpy(file->text, text, length);
    return file && finish_file(workspace, file) ? file : NULL;
}

tk_file *tk_file_from_text(tk_workspace *workspace, const char *path, const char *text, size_t length) {
    return add_text(workspace, path, path, text, length);
}

tk_file *tk_file_from_pipe(tk_workspace *workspace, const char *path) {
    /* Opening must not wait for a writer, but reading must wait for its text. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool ok = descriptor >= 0 && fcntl(descriptor, F_SETFL, 0) == 0;
    char *text = tk_alloc(&workspace->arena.allocator, TK_SOURCE_MAX_FILE_BYTES + 1, 1);
    size_t length = 0;
    for (ssize_t count = 1; ok && text && count > 0 && length <= TK_SOURCE_MAX_FILE_BYTES;) {
        ok = (count = read(descriptor, text + length, TK_SOURCE_MAX_FILE_BYTES + 1 - length)) >= 0;
        length += ok ? (size_t)count : 0;
    }
    tk_file *file = NULL;
    if (!ok)
        fail_errno(workspace, path);
    else if (tk_workspace_got(workspace, text) && length == 0)
        tk_workspace_fail(workspace, TK_IO, "%s is a pipe, and nothing was written to it", path);
    else if (text)
        file = add_text(workspace, tk_path_name(path), path, text, length);
    if (descriptor >= 0)
        close(descriptor);
    tk_free(&workspace->arena.allocator, text);
    return file;
}

/* ---- Positions ---- */

tk_file *tk_file_at(const tk_workspace *workspace, tk_location location) {
    size_t low = 0;
    for (size_t high = workspace->files.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(workspace->files.items[middle]->start <= location ? &low : &high) = middle;
    }
    return workspace->files.items[low];
}

static bool find_lines(tk_workspace *workspace, tk_file *file) {
    if (file->lines.count)
        return true;
    for (const char *line = file->text; line; line = (line = strchr(line, '\n')) ? line + 1 : NULL)
        if (!TK_APPEND(workspace, &file->lines, (uint32_t)(line - file->text)))
            return false;
    workspace->file_bytes += file->lines.capacity * sizeof *file->lines.items;
    return true;
}

tk_position tk_file_position(tk_workspace *workspace, tk_location location) {
    tk_file *file = tk_file_at(workspace, location);
    if (!find_lines(workspace, file))
        return (tk_position){.file = file->shown};
    uint32_t offset = location - file->start, low = 0;
    for (uint32_t high = (uint32_t)file->lines.count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(file->lines.items[middle] <= offset ? &low : &high) = middle;
    }
    return (tk_position){file->shown, low + 1, offset - file->lines.items[low] + 1};
}

void tk_file_quote(tk_workspace *workspace, tk_diagnostic *diagnostic) {
    tk_position position = diagnostic->position;
    tk_file *file =
        position.file ? tk_names_get(&workspace->files_by_shown, position.file, strlen(position.file)) : NULL;
    if (!file || !find_lines(workspace, file) || position.line == 0 || position.line > file->lines.count)
        return;
    uint32_t start = file->lines.items[position.line - 1];
    uint32_t end = position.line < file->lines.count ? file->lines.items[position.line] - 1 : file->length;
    diagnostic->source_line = file->text + start;
    diagnostic->source_length = end - start;
}

/* 64-bit FNV-1a, less its starting value. */
uint64_t tk_fingerprint(uint64_t so_far, const void *bytes, size_t length) {
    const uint64_t start = 0xCBF29CE484222325, prime = 0x100000001B3;
    uint64_t hash = so_far ^ start;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * prime;
    return hash ^ start;
}
