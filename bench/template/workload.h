/* Templates with the shape of real ones, and traffic for them. The same size always gives the same template.
 */
#ifndef TK_BENCH_TEMPLATE_WORKLOAD_H
#define TK_BENCH_TEMPLATE_WORKLOAD_H

#include <tilekey/template.h>

enum { MOST_PARAMS = 20, MOST_VALUES = 6 };

/* Widths and values as real templates have them: flags, modes, dtypes and tile sizes. */
static const struct {
    tk_param_kind kind;
    uint32_t bits;
    size_t count;
    uint64_t values[MOST_VALUES];
} shapes[MOST_PARAMS] = {
    {TK_PARAM_DATATYPE, 8, 4, {0, 1, 3, 27}},
    {TK_PARAM_UINT, 4, 6, {0, 1, 2, 3, 4, 5}},
    {TK_PARAM_UINT, 4, 4, {16, 32, 64, 128}},
    {TK_PARAM_DTYPE, 8, 4, {10, 20, 30, 40}},
    {TK_PARAM_UINT, 2, 4, {1, 2, 4, 8}},
    {TK_PARAM_BOOL, 1, 2, {0, 1}},
    {TK_PARAM_BOOL, 1, 2, {0, 1}},
    {TK_PARAM_UINT, 4, 5, {0, 64, 128, 256, 512}},
    {TK_PARAM_UINT, 2, 3, {0, 1, 2}},
    {TK_PARAM_BOOL, 1, 2, {0, 1}},
    {TK_PARAM_FORMAT, 8, 2, {2, 29}},
    {TK_PARAM_BOOL, 1, 2, {0, 1}},
    {TK_PARAM_UINT, 3, 6, {0, 1, 2, 3, 4, 9}},
    {TK_PARAM_BOOL, 1, 2, {0, 1}},
    {TK_PARAM_UINT, 4, 4, {0, 1, 2, 3}},
    {TK_PARAM_BOOL, 1, 2, {0, 1}},
    {TK_PARAM_BOOL, 1, 2, {0, 1}},
    {TK_PARAM_UINT, 4, 3, {0, 192, 768}},
    {TK_PARAM_BOOL, 1, 2, {0, 1}},
    {TK_PARAM_BOOL, 1, 2, {0, 1}},
};

typedef struct workload_size {
    size_t params, selections;
    bool has_large_values; /* every uint's are multiplied by thousands */
} workload_size;

/* The dispatchers that are timed beside a switch, which the build writes for each. */
static const workload_size switch_sizes[] = {{2, 4, false}, {5, 14, false}, {20, 8, false}, {20, 66, false}};
enum { SWITCH_COUNT = sizeof switch_sizes / sizeof *switch_sizes };

/* Gives a key's selection, counted from 1, or 0. */
typedef size_t switch_fn(uint64_t key);
extern switch_fn *const switches[SWITCH_COUNT];

typedef struct workload {
    char name[80];
    uint64_t values[MOST_PARAMS][MOST_VALUES];
    char names[MOST_PARAMS][4];
    tk_param params[MOST_PARAMS];
    tk_choice (*choices)[MOST_PARAMS];
    tk_selection *selections;
    tk_template_desc desc;
    tk_template *tpl;
    unsigned short random[3];
} workload;

/* Aborts if memory runs out. */
workload *workload_new(workload_size size);
void workload_free(workload *work);

/* Picks a selection, and then one of its keys. Writes the key's values, and the codes that its fields hold.
 */
uint64_t workload_draw(workload *work, uint64_t *values, uint64_t *codes);

/* Calls `visit` with each key, and its selection counted from 1. */
void workload_each_key(const workload *work, void (*visit)(void *context, uint64_t key, size_t selection),
                       void *context);

#endif
