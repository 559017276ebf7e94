#include "workload.h"

#include <stdio.h>
#include <stdlib.h>

enum { LARGE_FACTOR = 4099 };

static void require(bool holds) {
    if (!holds)
        abort();
}

static size_t random_below(workload *work, size_t limit) {
    return (size_t)(erand48(work->random) * (double)limit);
}

static void declare(workload *work, workload_size size) {
    for (size_t i = 0; i < size.params; i++) {
        bool is_large = size.has_large_values && shapes[i].kind == TK_PARAM_UINT;
        for (size_t j = 0; j < MOST_VALUES; j++)
            work->values[i][j] = shapes[i].values[j] * (is_large ? LARGE_FACTOR : 1);
        snprintf(work->names[i], sizeof work->names[i], "P%c", (char)('a' + i));
        work->params[i] = (tk_param){.name = work->names[i],
                                     .kind = shapes[i].kind,
                                     .bits = shapes[i].bits,
                                     .list = {.values = work->values[i], .value_count = shapes[i].count}};
    }
}

/* The first parameters tell the selections apart, and the others have a random run of their values. */
static void choose(workload *work, workload_size size, size_t selection) {
    size_t digits = selection, told_apart = 1;
    for (size_t i = 0; i < size.params; i++) {
        bool decides = told_apart < size.selections;
        size_t first = decides ? digits % shapes[i].count : random_below(work, shapes[i].count);
        size_t count = decides ? 1 : 1 + random_below(work, shapes[i].count - first);
        work->choices[selection][i] = (tk_choice){
            .param = work->names[i], .list = {.values = work->values[i] + first, .value_count = count}};
        digits /= shapes[i].count;
        told_apart *= shapes[i].count;
    }
    work->selections[selection] =
        (tk_selection){.choices = work->choices[selection], .choice_count = size.params};
}

workload *workload_new(workload_size size) {
    workload *work = calloc(1, sizeof *work);
    require(work);
    *work = (workload){.choices = calloc(size.selections, sizeof *work->choices),
                       .selections = calloc(size.selections, sizeof *work->selections),
                       .random = {1, 2, 3}};
    require(work->choices && work->selections);
    snprintf(work->name, sizeof work->name, "%zu parameters, %zu selections%s", size.params, size.selections,
             size.has_large_values ? ", large values" : "");
    declare(work, size);
    for (size_t i = 0; i < size.selections; i++)
        choose(work, size, i);
    work->desc = (tk_template_desc){.name = "Bench",
                                    .params = work->params,
                                    .param_count = size.params,
                                    .selections = work->selections,
                                    .selection_count = size.selections};
    require(tk_template_new(&work->desc, NULL, &work->tpl, NULL) == TK_OK);
    return work;
}

void workload_free(workload *work) {
    tk_template_free(work->tpl);
    free(work->choices);
    free(work->selections);
    free(work);
}

uint64_t workload_draw(workload *work, uint64_t *values, uint64_t *codes) {
    const tk_choice *choices = work->choices[random_below(work, work->desc.selection_count)];
    uint64_t key = 0;
    for (size_t i = 0; i < work->desc.param_count; i++) {
        const uint64_t *value = choices[i].list.values + random_below(work, choices[i].list.value_count);
        values[i] = *value;
        codes[i] = shapes[i].kind == TK_PARAM_UINT ? (uint64_t)(value - work->values[i]) : *value;
        key |= codes[i] << tk_template_param(work->tpl, i)->shift;
    }
    return key;
}

void workload_each_key(const workload *work, void (*visit)(void *context, uint64_t key, size_t selection),
                       void *context) {
    tk_keys *keys;
    require(tk_keys_new(work->tpl, NULL, &keys, NULL) == TK_OK);
    size_t selection;
    for (uint64_t key; tk_keys_next(keys, &key); visit(context, key, selection + 1))
        require(tk_template_decode(work->tpl, key, NULL, &selection, NULL) == TK_OK);
    tk_keys_free(keys);
}
