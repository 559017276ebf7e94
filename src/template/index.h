/* The index that encodes and validates in one pass over the values.
 *
 * Each parameter has a column of cells, and each value falls in one cell. A cell holds the value's part of
 * the key and a bit for each selection that has the value, so ANDing one cell from each column leaves the key
 * and the selection that has them all. Small values each have their own cell; large ones share a cell with
 * the neighbours that no selection tells apart, and are found by bisection.
 *
 * Past 64 selections, a cell's bits stand for groups of 64, and `members` tells their selections apart. */
#ifndef TK_TEMPLATE_INDEX_H
#define TK_TEMPLATE_INDEX_H

#include <tilekey/template.h>

enum { TK_GROUP_SIZE = 64 };

/* The key's bits are inverted, so that one vector AND gathers both halves. */
typedef uint64_t tk_cell __attribute__((vector_size(16)));
enum { TK_CELL_NOT_KEY, TK_CELL_OWNERS };

typedef struct tk_column {
    uint64_t direct;        /* a value below this is its cell's index */
    const uint64_t *starts; /* the lowest value of each cell */
    size_t cell_count;
    size_t first_cell; /* among those of all columns */
} tk_column;

typedef struct tk_index {
    /* Where all values are small, as in nearly every real template, the columns are also laid side by side,
     * with a row for each value. Otherwise there are no rows. */
    const tk_cell *table;
    uint64_t row_count;

    size_t group_count;
    const tk_column *columns;
    size_t cell_count;
    const tk_cell *cells;
    const uint64_t *members;    /* for each group, a word for each cell */
    const uint16_t *selections; /* by bit. Selections that are alike share a group, so few groups match */
} tk_index;

/* Fills in the index of a template that is otherwise whole. False when memory runs out. */
bool tk_index_build(tk_template *tpl);

/* The cell of `value`, counted from the column's first. */
static inline size_t tk_column_find(const tk_column *column, uint64_t value) {
    if (value < column->direct)
        return (size_t)value;
    /* Masked, because a branch here could not be predicted. */
    size_t cell = 0;
    for (size_t count = column->cell_count; count > 1; count -= count / 2)
        cell += count / 2 & -(size_t)(column->starts[cell + count / 2] <= value);
    return cell;
}

#endif
