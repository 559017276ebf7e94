/* tilekey platforms: the chips that have names, and how every command reads one. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "call.h"

static bool change_platform(tk_platform *platform, char *change) {
    const char *name = strsep(&change, "=");
    uint64_t number;
    if (!change || tk_key_parse(change, &number, NULL) != TK_OK || number > UINT32_MAX)
        return false;
    if (strcmp(name, "vector_cores") == 0) {
        platform->vector_cores = (uint32_t)number;
    } else if (strcmp(name, "cube_cores") == 0) {
        platform->cube_cores = (uint32_t)number;
    } else if (strcmp(name, "system_workspace") == 0) {
        platform->system_workspace = number;
    } else if (strcmp(name, "l1_size") == 0) {
        platform->l1_size = (uint32_t)number;
    } else if (strcmp(name, "l0a_size") == 0) {
        platform->l0a_size = (uint32_t)number;
    } else if (strcmp(name, "l0b_size") == 0) {
        platform->l0b_size = (uint32_t)number;
    } else if (strcmp(name, "l0c_size") == 0) {
        platform->l0c_size = (uint32_t)number;
    } else if (strcmp(name, "l2_size") == 0) {
        platform->l2_size = number;
    } else if (strcmp(name, "ub_size") == 0) {
        platform->ub_capacity += number - platform->ub_size;
        platform->ub_size = number;
    } else {
        return false;
    }
    return true;
}

int cli_parse_platform(const char *text, tk_platform *platform) {
    *platform = *tk_platform_default();
    if (!text)
        return CLI_OK;
    char *copy = cli_format("%s", text), *rest = copy;
    const tk_platform *named;
    tk_error error;
    tk_status status = tk_platform_find(strsep(&rest, ","), &named, &error);
    if (status == TK_OK)
        *platform = *named;
    while (status == TK_OK && rest)
        if (!change_platform(platform, strsep(&rest, ",")))
            status = tk_error_set(
                &error, TK_SYNTAX,
                "in the platform '%s', a change is vector_cores=N, cube_cores=N, or a size in bytes: "
                "ub_size, l1_size, l0a_size, l0b_size, l0c_size, l2_size or system_workspace",
                text);
    free(copy);
    return status == TK_OK && tk_platform_check(platform, &error) == TK_OK ? CLI_OK : cli_fail_with(&error);
}

static void print_row(const tk_platform *platform) {
    printf("%-18s  %-6s  %10" PRIu32 "  %12" PRIu32 "  %7zu  %11zu  %16zu  %7" PRIu32 "  %8" PRIu32
           "  %8" PRIu32 "  %8" PRIu32 "  %9" PRIu64 "\n",
           platform->name, tk_family_name(platform->family), platform->cube_cores, platform->vector_cores,
           platform->ub_size, platform->ub_capacity, platform->system_workspace, platform->l1_size,
           platform->l0a_size, platform->l0b_size, platform->l0c_size, platform->l2_size);
}

static json_t *json_platform(const tk_platform *platform) {
    return json_pack("{ss ss sI sI sI sI sI sI sI sI sI sI sI}", "name", platform->name, "family",
                     tk_family_name(platform->family), "cube_cores", (json_int_t)platform->cube_cores,
                     "vector_cores", (json_int_t)platform->vector_cores, "ub_size",
                     (json_int_t)platform->ub_size, "ub_capacity", (json_int_t)platform->ub_capacity,
                     "ub_scratch", (json_int_t)platform->ub_scratch, "system_workspace",
                     (json_int_t)platform->system_workspace, "l1_size", (json_int_t)platform->l1_size,
                     "l0a_size", (json_int_t)platform->l0a_size, "l0b_size", (json_int_t)platform->l0b_size,
                     "l0c_size", (json_int_t)platform->l0c_size, "l2_size", (json_int_t)platform->l2_size);
}

static int run(const cli_args *args) {
    tk_platform named;
    bool one = args->operand_count > 0;
    if (one)
        CLI_TRY(cli_parse_platform(args->operands[0], &named));

    if (cli_has(args, "json")) {
        json_t *report = one ? json_platform(&named) : json_array();
        for (size_t i = 0; !one && tk_platform_at(i); i++)
            json_array_append_new(report, json_platform(tk_platform_at(i)));
        return cli_print_json(report);
    }
    puts("name                family  cube_cores  vector_cores  ub_size  ub_capacity  system_workspace"
         "  l1_size  l0a_size  l0b_size  l0c_size    l2_size");
    if (one)
        print_row(&named);
    for (size_t i = 0; !one && tk_platform_at(i); i++)
        print_row(tk_platform_at(i));
    return CLI_OK;
}

static const cli_flag flags[] = {CLI_FLAG_JSON, {0}};

const cli_command cli_platforms = {
    .name = "platforms",
    .operands = "[NAME]",
    .summary = "list the chips that --platform takes",
    .details =
        "Sizes are in bytes. ub_size is the unified buffer that a tiling function is told of, and ub_capacity\n"
        "is what the chip has. With a NAME, shows the chip that it stands for.",
    .examples = "tilekey platforms\n"
                "tilekey platforms 910B,vector_cores=64,ub_size=261888",
    .flags = flags,
    .max_operands = 1,
    .run = run,
};
