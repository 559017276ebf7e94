/* Prints the switches that a host would write by hand, with a case for each key of a template. */
#include <inttypes.h>
#include <stdio.h>

#include "workload.h"

static void print_case(void *stream, uint64_t key, size_t selection) {
    fprintf(stream, "    case %" PRIu64 "u: return %zu;\n", key, selection);
}

int main(void) {
    puts("#include \"workload.h\"");
    for (size_t i = 0; i < SWITCH_COUNT; i++) {
        workload *work = workload_new(switch_sizes[i]);
        printf("static size_t switch_%zu(uint64_t key) {\n    switch (key) {\n", i);
        workload_each_key(work, print_case, stdout);
        puts("    default: return 0;\n    }\n}");
        workload_free(work);
    }
    puts("switch_fn *const switches[SWITCH_COUNT] = {");
    for (size_t i = 0; i < SWITCH_COUNT; i++)
        printf("    switch_%zu,\n", i);
    puts("};");
    return fflush(stdout) != 0;
}
