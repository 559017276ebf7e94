/* Attributes as text, both ways: "-1", "1e-6", "true", "float16", "[1, 2]" and "[[1, 2], [3]]". */
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "base/text.h"
#include "runtime/attr.h"

/* ---- Writing ---- */

static void write_value(tk_text *text, const tk_attr *attr) {
    char number[TK_SCALAR_TEXT_SIZE];
    switch (attr->kind) {
    case TK_ATTR_INT: tk_text_add(text, "%" PRId64, attr->integer); return;
    case TK_ATTR_FLOAT:
        tk_text_add(text, "%s", tk_scalar_text(TK_FLOAT32, tk_scalar_real(attr->real), number));
        return;
    case TK_ATTR_BOOL: tk_text_add(text, "%s", attr->boolean ? "true" : "false"); return;
    case TK_ATTR_DTYPE:
        tk_text_add(text, "%s", tk_dtype_name(attr->dtype) ? tk_dtype_name(attr->dtype) : "?");
        return;
    case TK_ATTR_STRING:
    case TK_ATTR_TEXT: tk_text_add(text, "%s", attr->string ? attr->string : ""); return;
    case TK_ATTR_LIST_INT:
    case TK_ATTR_LIST_FLOAT:
    case TK_ATTR_LIST_BOOL:
    case TK_ATTR_LIST_LIST_INT:
        tk_text_add(text, "[");
        for (size_t i = 0; i < attr->count; i++) {
            tk_attr item = tk_attr_item(attr, i);
            tk_text_add(text, "%s", i ? ", " : "");
            write_value(text, &item);
        }
        tk_text_add(text, "]");
    }
}

const char *tk_attr_text(const tk_attr *attr, char *out, size_t size) {
    if (size > 0) {
        tk_text text = tk_text_in(out, size);
        write_value(&text, attr);
    }
    return out;
}

/* ---- Reading. Each step moves `*at` past what it read, and gives false if that is not there. ---- */

static void skip_space(const char **at) {
    *at += strspn(*at, " \t\r\n");
}

static bool take(const char **at, const char *word) {
    skip_space(at);
    if (strncasecmp(*at, word, strlen(word)) != 0)
        return false;
    *at += strlen(word);
    return true;
}

static bool read_int(const char **at, void *item) {
    skip_space(at);
    bool is_hex = strncasecmp(*at + strspn(*at, "+-"), "0x", 2) == 0;
    char *end;
    errno = 0;
    *(int64_t *)item = strtoll(*at, &end, is_hex ? 16 : 10);
    bool found = end != *at && errno == 0;
    *at = end;
    return found;
}

static bool read_float(const char **at, void *item) {
    /* The host's locale may write 0,5. */
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    char *end;
    errno = 0;
    float value = strtof_l(*at, &end, plain);
    bool found = end != *at && !(errno == ERANGE && isinf(value));
    freelocale(plain);
    *(float *)item = value;
    *at = end;
    return found;
}

static bool read_bool(const char **at, void *item) {
    *(bool *)item = take(at, "true") || take(at, "1");
    return *(bool *)item || take(at, "false") || take(at, "0");
}

typedef bool item_reader(const char **at, void *item);

/* Items between commas, with or without brackets. `items` has room for them all. */
static bool read_list(const char **at, item_reader *read, char *items, size_t item_size, size_t *count) {
    bool bracketed = take(at, "[");
    skip_space(at);
    if (**at != ']' && **at != '\0') {
        do {
            if (!read(at, items + (*count)++ * item_size))
                return false;
        } while (take(at, ","));
    }
    return !bracketed || take(at, "]");
}

static bool read_lists(const char **at, tk_int_list *lists, int64_t *numbers, size_t *count) {
    if (!take(at, "["))
        return false;
    if (take(at, "]"))
        return true;
    do {
        tk_int_list *list = &lists[(*count)++];
        list->items = numbers;
        skip_space(at);
        if (**at != '[' || !read_list(at, read_int, (char *)numbers, sizeof *numbers, &list->count))
            return false;
        numbers += list->count;
    } while (take(at, ","));
    return take(at, "]");
}

/* `room` holds `most` lists and then `most` numbers. */
static bool read_value(const char **at, void *room, size_t most, tk_attr *value) {
    value->lists = room;
    switch (value->kind) {
    case TK_ATTR_INT: return read_int(at, &value->integer);
    case TK_ATTR_FLOAT: return read_float(at, &value->real);
    case TK_ATTR_BOOL: return read_bool(at, &value->boolean);
    case TK_ATTR_LIST_INT: return read_list(at, read_int, room, sizeof(int64_t), &value->count);
    case TK_ATTR_LIST_FLOAT: return read_list(at, read_float, room, sizeof(float), &value->count);
    case TK_ATTR_LIST_BOOL: return read_list(at, read_bool, room, sizeof(bool), &value->count);
    default: return read_lists(at, room, (int64_t *)((tk_int_list *)room + most), &value->count);
    }
}

tk_status tk_attr_parse(const char *text, tk_arena *arena, tk_attr *value, tk_error *error) {
    static const char *const examples[] = {
        [TK_ATTR_INT] = "a 64-bit integer, such as -1",
        [TK_ATTR_FLOAT] = "a 32-bit float, such as 1e-6",
        [TK_ATTR_BOOL] = "true or false",
        [TK_ATTR_LIST_INT] = "a list of integers, such as 1,2",
        [TK_ATTR_LIST_FLOAT] = "a list of floats, such as 0.5,2",
        [TK_ATTR_LIST_BOOL] = "a list such as true,false",
        [TK_ATTR_LIST_LIST_INT] = "a list of lists of integers, such as [[1,2],[3]]",
    };
    if (value->kind == TK_ATTR_DTYPE)
        return tk_dtype_parse(text, &value->dtype, error);
    if (value->kind == TK_ATTR_STRING) {
        value->string = text;
        return TK_OK;
    }

    size_t most = 1;
    for (const char *comma = strchr(text, ','); comma; comma = strchr(comma + 1, ','))
        most++;
    if (most > 2 * (size_t)TK_ATTR_MAX_ITEMS)
        return TK_FAIL(error, TK_LIMIT, "%zu items are past the limit of %d", most, TK_ATTR_MAX_ITEMS);
    void *room = tk_arena_alloc(arena, most, sizeof(tk_int_list) + sizeof(int64_t));
    if (!room)
        return TK_FAIL_NO_MEMORY(error);

    const char *at = text;
    bool found = read_value(&at, room, most, value);
    skip_space(&at);
    if (!found || *at != '\0')
        return TK_FAIL(error, TK_SYNTAX, "'%.200s' is not %s", text, examples[value->kind]);
    return TK_OK;
}
