#include "template/codes.h"

#include <string.h>

#include "template/model.h"

enum { MULTIPLIER_TRIES = 64 };

static uint64_t highest_code(const tk_domain *domain) {
    const tk_value_run *run = &domain->by_code[domain->run_count - 1];
    return run->code + (run->last - run->first);
}

static bool is_wide(const tk_domain *domain) {
    return highest_code(domain) >= TK_COLUMN_ROWS;
}

/* The codes below this go in the tables. */
static size_t code_limit(const tk_domain *domain) {
    return is_wide(domain) ? 1 : (size_t)highest_code(domain) + 1;
}

static uint64_t largest_value(const tk_domain *domain) {
    return domain->by_value[domain->run_count - 1].last;
}

static bool build_decoders(tk_template *tpl) {
    tk_decoder *decoders = tk_arena_alloc(&tpl->arena, tpl->grid.count, sizeof *decoders);
    tpl->codes.decoders = decoders;
    for (size_t i = 0; decoders && i < tpl->grid.count; i++) {
        size_t limit = code_limit(&tpl->domains[i]);
        uint64_t *values = tk_arena_alloc(&tpl->arena, limit, sizeof *values);
        if (!values)
            return false;
        for (size_t code = 0; code < limit; code++)
            tk_domain_value(&tpl->domains[i], code, &values[code]);
        bool wide = is_wide(&tpl->domains[i]);
        decoders[i] = (tk_decoder){wide ? 0 : tk_low_bits(tpl->params[i].bits), values, tpl->params[i].shift};
        tpl->codes.wide |= (uint64_t)wide << i;
    }
    return decoders != NULL;
}

uint64_t tk_codes_search(const tk_template *tpl, size_t param, uint64_t value) {
    uint64_t code;
    return tk_domain_code(&tpl->domains[param], value, &code) ? ~(code << tpl->grid.shifts[param]) : 0;
}

static bool build_direct(tk_template *tpl) {
    tk_column *columns = tk_arena_alloc(&tpl->arena, tpl->grid.count, sizeof *columns);
    tpl->codes.direct = columns;
    for (size_t i = 0; columns && i < tpl->grid.count; i++)
        for (uint64_t value = 0; value <= largest_value(&tpl->domains[i]); value++)
            columns[i].parts[value] = tk_codes_search(tpl, i, value);
    return columns != NULL;
}

/* False if the column's multiplier gives two values one row. The column is sound either way. */
static bool fill_hashed(const tk_template *tpl, size_t param, tk_hashed_column *hashed) {
    /* Any multiplier gives 0 the first row, so the zeros in the other rows match no value. */
    memset(hashed->values, 0, sizeof hashed->values);
    hashed->parts[0] = tk_codes_search(tpl, param, 0);
    bool fits = true;
    for (size_t code = 0; code < code_limit(&tpl->domains[param]); code++) {
        uint64_t value = tpl->codes.decoders[param].values[code];
        size_t row = value * hashed->multiplier >> TK_COLUMN_SHIFT;
        if (value == 0)
            continue;
        fits = fits && row != 0 && hashed->values[row] == 0;
        hashed->values[row] = value;
        hashed->parts[row] = tk_codes_search(tpl, param, value);
    }
    return fits;
}

static bool build_hashed(tk_template *tpl) {
    tk_hashed_column *columns = tk_arena_alloc(&tpl->arena, tpl->grid.count, sizeof *columns);
    tpl->codes.hashed = columns;
    for (size_t i = 0; columns && i < tpl->grid.count; i++) {
        /* The first try makes a small value its own row. */
        columns[i].multiplier = (uint64_t)1 << TK_COLUMN_SHIFT;
        uint64_t seed = 0;
        for (int tries = 1; !fill_hashed(tpl, i, &columns[i]) && tries < MULTIPLIER_TRIES; tries++)
            columns[i].multiplier = tk_next_multiplier(&seed);
    }
    return columns != NULL;
}

bool tk_codes_build(tk_template *tpl) {
    bool are_small = true;
    for (size_t i = 0; i < tpl->grid.count; i++)
        are_small = are_small && largest_value(&tpl->domains[i]) < TK_COLUMN_ROWS;
    return build_decoders(tpl) && (are_small ? build_direct(tpl) : build_hashed(tpl));
}
