#include "template/index.h"

#include <stdlib.h>

#include "template/model.h"

/* A parameter whose values are all below this has a cell for each number up to its largest. */
enum { DIRECT_LIMIT = 1025 };

_Static_assert(TK_TEMPLATE_MAX_SELECTIONS <= TK_GROUP_SIZE * TK_GROUP_SIZE,
               "a cell has a bit for each group");

typedef TK_ARRAY(uint64_t) number_list;

static int ascending(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

/* At the top of the numbers `last + 1` wraps to 0, which starts a cell anyway. */
static bool add_edges(number_list *edges, uint64_t first, uint64_t last, const tk_allocator *allocator) {
    return TK_PUSH(allocator, edges, first) && TK_PUSH(allocator, edges, last + 1);
}

/* Gathers each number at which a declared run or a chosen range begins or has ended. */
static bool gather_edges(const tk_template *tpl, size_t param, number_list *edges) {
    const tk_allocator *allocator = &tpl->arena.allocator;
    const tk_domain *domain = &tpl->domains[param];
    bool ok = TK_PUSH(allocator, edges, 0);
    for (size_t i = 0; ok && i < domain->run_count; i++)
        ok = add_edges(edges, domain->by_value[i].first, domain->by_value[i].last, allocator);
    for (size_t s = 0; s < tpl->selection_count; s++) {
        const tk_value_list *list = &tpl->selections[s].choices[param].list;
        for (size_t i = 0; ok && i < tk_list_length(list); i++)
            ok = add_edges(edges, tk_list_range(list, i).first, tk_list_range(list, i).last, allocator);
    }
    return ok;
}

static bool cut_at_edges(tk_template *tpl, size_t param, tk_column *column) {
    number_list edges = {0};
    if (gather_edges(tpl, param, &edges)) {
        qsort(edges.items, edges.count, sizeof *edges.items, ascending);
        for (size_t i = 0; i < edges.count; i++)
            if (i == 0 || edges.items[i] != edges.items[column->cell_count - 1])
                edges.items[column->cell_count++] = edges.items[i];
        column->starts = tk_arena_copy(&tpl->arena, edges.items, column->cell_count, sizeof *edges.items);
    }
    tk_free(&tpl->arena.allocator, edges.items);
    return column->starts != NULL;
}

/* The last cell takes all that is above `largest`, and no selection has it. */
static bool cut_at_each_number(tk_template *tpl, uint64_t largest, tk_column *column) {
    column->cell_count = (uint32_t)largest + 2;
    column->direct = column->cell_count;
    uint64_t *starts = tk_arena_alloc(&tpl->arena, column->cell_count, sizeof *starts);
    for (size_t i = 0; starts && i < column->cell_count; i++)
        starts[i] = i;
    column->starts = starts;
    return starts != NULL;
}

/* A range flips its selection's bit in its first cell and after its last; a running XOR fills in between. */
static void mark_members(const tk_template *tpl, size_t param, const tk_column *column, uint64_t *members) {
    size_t groups = tpl->index.group_count;
    for (size_t place = 0; place < tpl->selection_count; place++) {
        const tk_value_list *list = &tpl->selections[tpl->index.selections[place]].choices[param].list;
        uint64_t *words = members + place / TK_GROUP_SIZE, bit = (uint64_t)1 << place % TK_GROUP_SIZE;
        for (size_t i = 0; i < tk_list_length(list); i++) {
            tk_value_range range = tk_list_range(list, i);
            words[tk_column_find(column, range.first) * groups] ^= bit;
            if (range.last < UINT64_MAX)
                words[tk_column_find(column, range.last + 1) * groups] ^= bit;
        }
    }
    for (size_t i = groups; i < column->cell_count * groups; i++)
        members[i] ^= members[i - groups];
}

static uint64_t owners_of(const uint64_t *members, size_t groups) {
    if (groups == 1)
        return members[0];
    uint64_t owners = 0;
    for (size_t group = 0; group < groups; group++)
        owners |= (uint64_t)(members[group] != 0) << group;
    return owners;
}

static bool build_column(tk_template *tpl, size_t param, tk_column *column) {
    const tk_domain *domain = &tpl->domains[param];
    uint64_t largest = domain->by_value[domain->run_count - 1].last;
    if (!(largest < DIRECT_LIMIT ? cut_at_each_number(tpl, largest, column)
                                 : cut_at_edges(tpl, param, column)))
        return false;

    size_t groups = tpl->index.group_count;
    tk_cell *cells = tk_arena_alloc(&tpl->arena, column->cell_count, sizeof *cells);
    uint64_t *members = tk_arena_alloc(&tpl->arena, column->cell_count * groups, sizeof *members);
    if (!cells || !members)
        return false;
    mark_members(tpl, param, column, members);
    column->shift = tpl->params[param].shift;
    for (size_t i = 0; i < column->cell_count; i++) {
        uint64_t code;
        if (tk_domain_code(domain, column->starts[i], &code))
            cells[i] = (tk_cell){~(code << column->shift), owners_of(members + i * groups, groups)};
    }
    column->cells = cells;
    column->members = members;
    return true;
}

static int by_lowest_key(const void *a, const void *b, void *boxes) {
    const tk_box *all = boxes;
    return ascending(&all[*(const uint16_t *)a].lowest, &all[*(const uint16_t *)b].lowest);
}

bool tk_index_build(tk_template *tpl) {
    tk_column *columns = tk_arena_alloc(&tpl->arena, tpl->grid.count, sizeof *columns);
    uint16_t *order = tk_arena_alloc(&tpl->arena, tpl->selection_count, sizeof *order);
    if (!columns || !order)
        return false;
    for (size_t i = 0; i < tpl->selection_count; i++)
        order[i] = (uint16_t)i;
    qsort_r(order, tpl->selection_count, sizeof *order, by_lowest_key, tpl->boxes);

    tpl->index = (tk_index){.columns = columns,
                            .group_count = (tpl->selection_count + TK_GROUP_SIZE - 1) / TK_GROUP_SIZE,
                            .selections = order};
    for (size_t i = 0; i < tpl->grid.count; i++)
        if (!build_column(tpl, i, &columns[i]))
            return false;
    return true;
}
