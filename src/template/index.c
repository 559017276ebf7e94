#include "template/index.h"

#include <stdlib.h>

#include "template/model.h"

/* A parameter whose values are all below this has a cell for each number up to its largest. */
enum { DIRECT_LIMIT = 1025 };

_Static_assert(TK_TEMPLATE_MAX_SELECTIONS <= TK_GROUP_SIZE * TK_GROUP_SIZE,
               "a cell has a bit for each group");

/* ---- Cutting columns into cells ---- */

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
    column->cell_count = (size_t)largest + 2;
    column->direct = column->cell_count;
    uint64_t *starts = tk_arena_alloc(&tpl->arena, column->cell_count, sizeof *starts);
    for (size_t i = 0; starts && i < column->cell_count; i++)
        starts[i] = i;
    column->starts = starts;
    return starts != NULL;
}

static bool cut_columns(tk_template *tpl) {
    tk_column *columns = tk_arena_alloc(&tpl->arena, tpl->grid.count, sizeof *columns);
    tpl->index.columns = columns;
    for (size_t i = 0; columns && i < tpl->grid.count; i++) {
        const tk_domain *domain = &tpl->domains[i];
        uint64_t largest = domain->by_value[domain->run_count - 1].last;
        if (!(largest < DIRECT_LIMIT ? cut_at_each_number(tpl, largest, &columns[i])
                                     : cut_at_edges(tpl, i, &columns[i])))
            return false;
        columns[i].first_cell = tpl->index.cell_count;
        tpl->index.cell_count += columns[i].cell_count;
    }
    return columns != NULL;
}

/* ---- Grouping selections ---- */

typedef struct likeness {
    const tk_template *tpl;
    size_t single_counts[TK_TEMPLATE_MAX_PARAMS]; /* the selections that have one value of the parameter */
    uint16_t params[TK_TEMPLATE_MAX_PARAMS];      /* those that tell most selections apart come first */
} likeness;

static int by_single_count(const void *a, const void *b, void *context) {
    const size_t *counts = ((const likeness *)context)->single_counts;
    return ascending(&(uint64_t){counts[*(const uint16_t *)b]}, &(uint64_t){counts[*(const uint16_t *)a]});
}

static int by_likeness(const void *a, const void *b, void *context) {
    const likeness *by = context;
    const tk_box *left = &by->tpl->boxes[*(const uint16_t *)a],
                 *right = &by->tpl->boxes[*(const uint16_t *)b];
    int order = 0;
    for (size_t i = 0; order == 0 && i < by->tpl->grid.count; i++)
        order =
            ascending(&left->fields[by->params[i]].items->first, &right->fields[by->params[i]].items->first);
    return order;
}

static bool group_selections(tk_template *tpl) {
    uint16_t *order = tk_arena_alloc(&tpl->arena, tpl->selection_count, sizeof *order);
    if (!order)
        return false;
    likeness by = {.tpl = tpl};
    for (size_t s = 0; s < tpl->selection_count; s++) {
        order[s] = (uint16_t)s;
        for (size_t i = 0; i < tpl->grid.count; i++)
            by.single_counts[i] += tk_spans_size(tpl->boxes[s].fields[i]) == 1;
    }
    for (size_t i = 0; i < tpl->grid.count; i++)
        by.params[i] = (uint16_t)i;
    qsort_r(by.params, tpl->grid.count, sizeof *by.params, by_single_count, &by);
    qsort_r(order, tpl->selection_count, sizeof *order, by_likeness, &by);
    tpl->index.selections = order;
    tpl->index.group_count = (tpl->selection_count + TK_GROUP_SIZE - 1) / TK_GROUP_SIZE;
    return true;
}

/* ---- Filling the cells ---- */

/* A range flips its selection's bit in its first cell and after its last; a running XOR fills in between. */
static void mark_members(const tk_template *tpl, size_t param, size_t group, uint64_t *words) {
    const tk_column *column = &tpl->index.columns[param];
    size_t first = group * TK_GROUP_SIZE;
    for (size_t place = first; place < TK_MIN(first + TK_GROUP_SIZE, tpl->selection_count); place++) {
        const tk_value_list *list = &tpl->selections[tpl->index.selections[place]].choices[param].list;
        uint64_t bit = (uint64_t)1 << (place - first);
        for (size_t i = 0; i < tk_list_length(list); i++) {
            tk_value_range range = tk_list_range(list, i);
            words[tk_column_find(column, range.first)] ^= bit;
            if (range.last < UINT64_MAX)
                words[tk_column_find(column, range.last + 1)] ^= bit;
        }
    }
    for (size_t i = 1; i < column->cell_count; i++)
        words[i] ^= words[i - 1];
}

static void fill_column(const tk_template *tpl, size_t param, tk_cell *cells, uint64_t *members) {
    const tk_index *index = &tpl->index;
    const tk_column *column = &index->columns[param];
    for (size_t group = 0; group < index->group_count; group++) {
        uint64_t *words = members + group * index->cell_count;
        mark_members(tpl, param, group, words);
        for (size_t i = 0; i < column->cell_count; i++)
            cells[i][TK_CELL_OWNERS] |=
                index->group_count == 1 ? words[i] : (uint64_t)(words[i] != 0) << group;
    }
    uint64_t code;
    for (size_t i = 0; i < column->cell_count; i++)
        if (cells[i][TK_CELL_OWNERS] && tk_domain_code(&tpl->domains[param], column->starts[i], &code))
            cells[i][TK_CELL_NOT_KEY] = ~(code << tpl->params[param].shift);
}

static bool fill_columns(tk_template *tpl) {
    tk_index *index = &tpl->index;
    tk_cell *cells = tk_arena_alloc(&tpl->arena, index->cell_count, sizeof *cells);
    uint64_t *members = tk_arena_alloc(&tpl->arena, index->cell_count * index->group_count, sizeof *members);
    if (!cells || !members)
        return false;
    for (size_t i = 0; i < tpl->grid.count; i++)
        fill_column(tpl, i, cells + index->columns[i].first_cell, members + index->columns[i].first_cell);
    index->cells = cells;
    index->members = members;
    return true;
}

static bool lay_out_table(tk_template *tpl) {
    tk_index *index = &tpl->index;
    size_t width = tpl->grid.count, rows = 0;
    for (size_t i = 0; i < width; i++) {
        if (index->columns[i].direct == 0)
            return true;
        rows = TK_MAX(rows, index->columns[i].cell_count);
    }
    tk_cell *table = tk_arena_alloc(&tpl->arena, rows * width, sizeof *table);
    if (!table)
        return false;
    for (size_t i = 0; i < width; i++)
        for (size_t value = 0; value < index->columns[i].cell_count; value++)
            table[value * width + i] = index->cells[index->columns[i].first_cell + value];
    index->table = table;
    index->row_count = rows;
    return true;
}

bool tk_index_build(tk_template *tpl) {
    return cut_columns(tpl) && group_selections(tpl) && fill_columns(tpl) && lay_out_table(tpl);
}
