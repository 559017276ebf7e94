/* tilekey diff: would binaries built from the old version still work with the new? */
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "loader.h"
#include "operator/call.h"
#include "parts.h"
#include "revision.h"

enum { USUAL_MOST_LISTED = 20 };

static const struct {
    const char *name, *heading;
} kinds[] = {
    [TK_KEY_ADDED] = {"added", "added"},
    [TK_KEY_REMOVED] = {"removed", "removed"},
    [TK_KEY_CHANGED] = {"changed", "kept with another meaning"},
};

static void print_keys(const tk_change_list *list, const char *heading) {
    if (list->count == 0)
        return;
    printf("%" PRIu64 " key%s %s\n", list->count, cli_plural(list->count), heading);
    for (size_t i = 0; i < list->listed; i++)
        cli_print(stdout, "  %" PRIu64 "%s%s\n", list->items[i].key, list->items[i].detail[0] ? ": " : "",
                  list->items[i].detail);
    if (list->count > list->listed)
        printf("  and %" PRIu64 " more\n", list->count - list->listed);
}

static void print_changes(const tk_changes *changes) {
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++)
        print_keys(&changes->keys[kind], kinds[kind].heading);
    uint64_t unchanged = changes->keys[TK_KEY_UNCHANGED].count;
    if (unchanged)
        printf("%" PRIu64 " key%s unchanged\n", unchanged, cli_plural(unchanged));
    for (size_t i = 0; i < changes->structs.listed; i++)
        cli_print(stdout, "struct %s has another layout: %s\n", changes->structs.items[i].struct_name,
                  changes->structs.items[i].detail);
    for (const tk_change *item = changes->uncompared.items;
         item && item < changes->uncompared.items + changes->uncompared.listed; item++)
        cli_print(stdout, "%s%s %s not compared: %s\n", item->struct_name ? "struct " : "the keys",
                  item->struct_name ? item->struct_name : "", item->struct_name ? "was" : "were",
                  item->detail);
}

static void print_text(const tk_changes *first) {
    bool may_break = first->breaks, surely_breaks = false, adds = false;
    for (const tk_changes *changes = first; changes; changes = changes->next) {
        if (changes->chips)
            printf("on the %s:\n", changes->chips);
        print_changes(changes);
        printf("%s", changes->chips ? "\n" : "");
        surely_breaks |= changes->keys[TK_KEY_REMOVED].count || changes->keys[TK_KEY_CHANGED].count ||
                         changes->structs.count;
        adds |= changes->keys[TK_KEY_ADDED].count > 0;
    }
    puts(surely_breaks ? "old binaries would break: rebuild the operator"
         : may_break   ? "no verdict, since something that matters could not be compared"
         : adds        ? "old binaries keep working, but lack the added keys"
                       : "old binaries keep working");
}

static json_t *list_json(const tk_change_list *list) {
    json_t *items = json_array();
    for (const tk_change *item = list->items; json_array_size(items) < list->listed; item++)
        json_array_append_new(
            items, json_pack("{so so}", item->struct_name ? "struct" : "key",
                             item->struct_name ? cli_json_text(item->struct_name) : cli_json_key(item->key),
                             "detail", cli_json_text(item->detail)));
    return items;
}

static json_t *changes_json(const tk_changes *changes) {
    json_t *document = json_pack("{sb}", "breaks", changes->breaks);
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++)
        json_object_set_new(document, kinds[kind].name,
                            json_pack("{so so}", "count", cli_json_number(changes->keys[kind].count), "keys",
                                      list_json(&changes->keys[kind])));
    json_object_set_new(document, "unchanged",
                        json_pack("{so}", "count", cli_json_number(changes->keys[TK_KEY_UNCHANGED].count)));
    json_object_set_new(document, "structs", list_json(&changes->structs));
    json_t *uncompared = json_array();
    for (size_t i = 0; i < changes->uncompared.listed; i++)
        json_array_append_new(uncompared,
                              json_pack("{so so}", "struct",
                                        cli_json_text(changes->uncompared.items[i].struct_name), "detail",
                                        cli_json_text(changes->uncompared.items[i].detail)));
    json_object_set_new(document, "uncompared", uncompared);
    if (changes->chips)
        json_object_update_new(document,
                               json_pack("{ss so}", "chips", changes->chips, "next",
                                         changes->next ? changes_json(changes->next) : json_null()));
    return document;
}

static int compare(const cli_args *args, const tk_outline *before, const tk_outline *after,
                   size_t most_listed) {
    tk_changes *changes;
    tk_error error;
    if (tk_outline_compare(before, after, most_listed, NULL, &changes, &error) != TK_OK)
        return cli_fail_with(&error);
    int status = CLI_OK;
    if (cli_has(args, "json"))
        status = cli_print_json(changes_json(changes));
    else
        print_text(changes);
    status = changes->breaks ? CLI_FAILED : status;
    tk_changes_free(changes);
    return status;
}

/* Where the old version has no configuration of its own, it takes the new one's. */
static int open_old(const cli_args *args, cli_revision *revision, cli_source *before) {
    const char *old = args->operands[0], *new = args->operands[1];
    bool is_revision = !cli_source_exists(old);
    if (is_revision)
        CLI_TRY(cli_revision_open(old, new, revision));
    if (is_revision && !strchr(old, ':') && access(revision->path, F_OK) != 0)
        return CLI_OK;
    cli_settings settings;
    int status = cli_settings_open(args, is_revision ? new : old, &settings);
    if (status == CLI_OK && !settings.path) {
        cli_settings_close(&settings);
        status = cli_settings_open(args, new, &settings);
    }
    if (status == CLI_OK && is_revision)
        cli_settings_move(&settings, revision->repository, revision->copy);
    if (status == CLI_OK)
        status = cli_source_open_with(args, &settings, is_revision ? revision->path : old, before);
    cli_settings_close(&settings);
    return status;
}

static int report_new(const cli_args *args) {
    if (cli_has(args, "json"))
        return cli_print_json(changes_json(&(tk_changes){0}));
    cli_print(stdout, "%s is new since %s, so there are no old binaries\n", args->operands[1],
              args->operands[0]);
    return CLI_OK;
}

static int run(const cli_args *args) {
    uint64_t most_listed = USUAL_MOST_LISTED;
    if (!cli_number(args, "list", 0, TK_DIFF_MAX_MOVED_KEYS, &most_listed))
        return CLI_USAGE;
    cli_revision revision = {0};
    cli_source before = {0}, after = {0};
    int status = open_old(args, &revision, &before);
    if (status == CLI_OK)
        status = cli_source_open(args, args->operands[1], &after);
    if (status == CLI_OK)
        status =
            before.outline ? compare(args, before.outline, after.outline, most_listed) : report_new(args);
    cli_source_close(&before);
    cli_source_close(&after);
    cli_revision_close(&revision);
    return status;
}

static const cli_flag flags[] = {
    {"list", 0, "N", "list up to N keys of each kind (20); all are counted"},
    CLI_FLAG_JSON,
    CLI_SOURCE_FLAGS,
    {0},
};

const cli_command cli_diff = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "compare the keys of two versions of an operator",
    .details =
        "Reports the keys that were added, removed, and kept with another meaning: other values, another\n"
        "struct, kernel type or determinism. The exit status is 1 if old binaries would break, which is\n"
        "when a key was removed or has another meaning, or a struct has another layout. It is 1 too if\n"
        "something that matters could not be compared. Without --platform, each chip is compared.\n\n"
        "OLD and NEW are each a SOURCE. OLD may also be a git revision, for what NEW was then, or\n"
        "REVISION:PATH.\n" CLI_SOURCE_HELP,
    .examples = "tilekey diff v1/add_custom v2/add_custom\n"
                "tilekey diff origin/main math/add_custom\n"
                "tilekey diff add_tiling_key.h add_custom.lua --json",
    .flags = flags,
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
