/* Values to a key and back, both validated through the index. */
#include "base/error.h"
#include "template/model.h"

/* ---- Any template ---- */

/* Narrows the owners that all cells share down to one selection, and gives its place in the index. `cells`
 * are counted from each column's first. */
static bool find_place(const tk_template *tpl, const uint64_t *cells, uint64_t owners, size_t *place) {
    const tk_index *index = &tpl->index;
    for (; owners; owners &= owners - 1) {
        *place = (size_t)__builtin_ctzll(owners);
        if (index->group_count == 1)
            return true;
        const uint64_t *words = index->members + *place * index->cell_count;
        uint64_t members = UINT64_MAX;
        for (size_t i = 0; i < tpl->grid.count; i++)
            members &= words[index->columns[i].first_cell + cells[i]];
        if (members) {
            *place = *place * TK_GROUP_SIZE + (size_t)__builtin_ctzll(members);
            return true;
        }
    }
    return false;
}

static bool look_up(const tk_template *tpl, const uint64_t *values, uint64_t *key, size_t *place) {
    uint64_t cells[TK_TEMPLATE_MAX_PARAMS], within_cells = 0;
    tk_cell all = {UINT64_MAX, UINT64_MAX};
    for (size_t i = 0; i < tpl->grid.count; i++) {
        const tk_column *column = &tpl->index.columns[i];
        cells[i] = tk_column_find(column, values[i]);
        all &= tpl->index.cells[column->first_cell + cells[i]];
        if (column->direct == 0)
            within_cells += (values[i] - column->starts[cells[i]]) << tpl->grid.shifts[i];
    }
    if (!find_place(tpl, cells, all[TK_CELL_OWNERS], place))
        return false;
    *key = ~all[TK_CELL_NOT_KEY] + within_cells;
    return true;
}

/* This and the next are kept apart, so that the usual way through tk_template_encode needs no stack frame. */
__attribute__((noinline)) static tk_status encode_by_columns(const tk_template *tpl, const uint64_t *values,
                                                             size_t count, uint64_t *key, tk_error *error) {
    if (count != tpl->grid.count)
        return TK_FAIL(error, TK_INVALID, "%s takes %zu value%s, one for each parameter, but got %zu",
                       tpl->name, tpl->grid.count, tpl->grid.count == 1 ? "" : "s", count);
    size_t place;
    return look_up(tpl, values, key, &place) ? TK_OK : tk_template_refuse_values(tpl, values, error);
}

/* ---- Templates of small values ---- */

/* Where there are owners, each value is its own cell. */
__attribute__((noinline)) static tk_status finish_from_table(const tk_template *tpl, const uint64_t *values,
                                                             tk_cell all, uint64_t *key, tk_error *error) {
    size_t place;
    if (!find_place(tpl, values, all[TK_CELL_OWNERS], &place))
        return tk_template_refuse_values(tpl, values, error);
    *key = ~all[TK_CELL_NOT_KEY];
    return TK_OK;
}

/* A loop would spend as much on counting as on the cells, so the switch jumps into an unrolled one. */
#define TAKE(i)                                                                                              \
    case (i) + 1:                                                                                            \
        if (__builtin_expect(values[i] >= row_count, false))                                                 \
            return encode_by_columns(tpl, values, count, key, error);                                        \
        all &= ((const tk_cell *)(table + values[i] * row_bytes))[i];                                        \
        __attribute__((fallthrough))
#define TAKE_4(i)                                                                                            \
    TAKE((i) + 3);                                                                                           \
    TAKE((i) + 2);                                                                                           \
    TAKE((i) + 1);                                                                                           \
    TAKE(i)
#define TAKE_16(i)                                                                                           \
    TAKE_4((i) + 12);                                                                                        \
    TAKE_4((i) + 8);                                                                                         \
    TAKE_4((i) + 4);                                                                                         \
    TAKE_4(i)

tk_status tk_template_encode(const tk_template *tpl, const uint64_t *values, size_t count, uint64_t *key,
                             tk_error *error) {
    if (count != tpl->grid.count)
        return encode_by_columns(tpl, values, count, key, error);
    const char *table = (const char *)tpl->index.table;
    size_t row_count = tpl->index.row_count, row_bytes = count * sizeof(tk_cell);
    tk_cell all = {UINT64_MAX, UINT64_MAX};
    switch (count) {
        TAKE_16(48);
        TAKE_16(32);
        TAKE_16(16);
        TAKE_16(0);
    case 0: break;
    default: __builtin_unreachable();
    }
    if (!all[TK_CELL_OWNERS] || tpl->index.group_count > 1)
        return finish_from_table(tpl, values, all, key, error);
    *key = ~all[TK_CELL_NOT_KEY];
    return TK_OK;
}

/* ---- Decoding ---- */

tk_status tk_template_decode(const tk_template *tpl, uint64_t key, uint64_t *values, size_t *selection,
                             tk_error *error) {
    uint64_t unwanted_values[TK_TEMPLATE_MAX_PARAMS];
    values = values ? values : unwanted_values;
    for (size_t i = 0; i < tpl->grid.count; i++)
        if (!tk_domain_value(&tpl->domains[i], tk_grid_code(&tpl->grid, i, key), &values[i]))
            return tk_template_refuse_key(tpl, key, error);
    size_t place;
    if (!look_up(tpl, values, &key, &place))
        return tk_template_refuse_key(tpl, key, error);
    if (selection)
        *selection = tpl->index.selections[place];
    return TK_OK;
}

bool tk_template_value(const tk_template *tpl, size_t param, uint64_t key, uint64_t *value) {
    return param < tpl->grid.count &&
           tk_domain_value(&tpl->domains[param], tk_param_code(&tpl->params[param], key), value);
}

bool tk_template_kernel_type(const tk_template *tpl, uint64_t key, tk_kernel_type *kernel_type) {
    size_t selection = 0;
    if (tk_template_decode(tpl, key, NULL, &selection, NULL) != TK_OK)
        return false;
    for (size_t i = 0; i < tpl->grid.count; i++) {
        if (tpl->params[i].kind == TK_PARAM_KERNEL_TYPE) {
            *kernel_type = (tk_kernel_type)tk_param_code(&tpl->params[i], key);
            return true;
        }
    }
    *kernel_type = tpl->selections[selection].kernel_type;
    return tpl->selections[selection].has_kernel_type;
}
