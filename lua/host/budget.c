/* The caps on a state's memory and instructions. */
#include <inttypes.h>
#include <stdatomic.h>

#include "lua/host/restrict.h"

/* Counting costs a call of the hook for each stride. */
enum { STRIDE = 1000 };

struct tk_lua_budget {
    tk_allocator backing;
    size_t max_memory;
    atomic_size_t held; /* bytes, plus 1 until the budget is dropped */
    atomic_bool refused;
    uint64_t max_instructions;
    uint64_t instructions;
};

/* The library's allocator is not told a block's old size, so each of its blocks starts with it. */
typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

tk_lua_budget *tk_lua_budget_new(const tk_lua_options *options) {
    tk_allocator backing = options->allocator ? *options->allocator : (tk_allocator){0};
    tk_lua_budget *budget = tk_lua_reallocate(&backing, NULL, sizeof *budget);
    if (budget)
        *budget = (tk_lua_budget){.backing = backing,
                                  .max_memory = options->max_memory ? options->max_memory : PTRDIFF_MAX,
                                  .held = 1,
                                  .max_instructions = options->max_instructions};
    return budget;
}

static void give_back(tk_lua_budget *budget, size_t bytes) {
    if (atomic_fetch_sub(&budget->held, bytes) == bytes) {
        tk_allocator backing = budget->backing;
        tk_lua_reallocate(&backing, budget, 0);
    }
}

static bool take(tk_lua_budget *budget, size_t bytes) {
    if (bytes <= budget->max_memory) {
        if (atomic_fetch_add(&budget->held, bytes) + bytes - 1 <= budget->max_memory)
            return true;
        atomic_fetch_sub(&budget->held, bytes);
    }
    budget->refused = true;
    return false;
}

void tk_lua_budget_drop(tk_lua_budget *budget) {
    give_back(budget, 1);
}

void *tk_lua_budget_alloc(void *context, void *block, size_t old_size, size_t size) {
    tk_lua_budget *budget = context;
    if (!block && size == 0)
        return NULL;
    if (!block)
        old_size = 0; /* Lua passes the kind of object here */
    if (size > old_size && !take(budget, size - old_size))
        return NULL;

    void *resized = tk_lua_reallocate(&budget->backing, block, size);
    bool failed = !resized && size > 0;
    if (failed && size > old_size)
        give_back(budget, size - old_size);
    else if (!failed && size < old_size)
        give_back(budget, old_size - size);
    return resized;
}

static void *reallocate_for_library(void *budget, void *block, size_t size) {
    block_header *header = block ? (block_header *)block - 1 : NULL;
    size_t whole = size ? size + sizeof *header : 0;
    header = tk_lua_budget_alloc(budget, header, header ? header->size : 0, whole);
    if (!header || size == 0)
        return NULL;
    header->size = whole;
    return header + 1;
}

tk_allocator tk_lua_budget_allocator(tk_lua_budget *budget) {
    return (tk_allocator){reallocate_for_library, budget};
}

tk_lua_budget *tk_lua_budget_of(lua_State *L) {
    void *budget;
    return lua_getallocf(L, &budget) == tk_lua_budget_alloc ? budget : NULL;
}

void tk_lua_budget_explain(lua_State *L, tk_error *error) {
    tk_lua_budget *budget = tk_lua_budget_of(L);
    if (error && budget && budget->refused && budget->max_memory != PTRDIFF_MAX)
        tk_error_set(error, error->status, "%s\nnote: the script reached its cap of %zu bytes of memory",
                     error->message, budget->max_memory);
}

bool tk_lua_budget_is_spent(lua_State *L) {
    const tk_lua_budget *budget = tk_lua_budget_of(L);
    return budget && budget->instructions > budget->max_instructions;
}

static void on_stride(lua_State *L, lua_Debug *event);

/* Once the budget is spent every instruction raises, so that pcall is no way to go on. */
static void charge(lua_State *L, int instructions) {
    tk_lua_budget *budget = tk_lua_budget_of(L);
    if (!budget->max_instructions)
        return;
    budget->instructions += (uint64_t)instructions;
    if (tk_lua_budget_is_spent(L)) {
        lua_sethook(L, on_stride, LUA_MASKCOUNT, 1);
        tk_lua_fail(L, "the script ran past its cap of %" PRIu64 " instructions", budget->max_instructions);
    }
}

static void on_stride(lua_State *L, lua_Debug *event) {
    (void)event;
    charge(L, lua_gethookcount(L));
    lua_sethook(L, on_stride, LUA_MASKCOUNT, STRIDE);
}

void tk_lua_budget_charge_coroutine(lua_State *L) {
    charge(L, STRIDE);
}

bool tk_lua_budget_spend(lua_State *L) {
    tk_lua_budget *budget = tk_lua_budget_of(L);
    if (budget && budget->max_instructions)
        budget->instructions += STRIDE;
    return !tk_lua_budget_is_spent(L);
}

void tk_lua_refill(lua_State *L) {
    tk_lua_budget *budget = tk_lua_budget_of(L);
    if (!budget)
        return;
    budget->refused = false;
    budget->instructions = 0;
    if (budget->max_instructions)
        lua_sethook(L, on_stride, LUA_MASKCOUNT, STRIDE);
}
