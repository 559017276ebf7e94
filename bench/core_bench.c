/* What checked mode costs, and what Lua costs: one double-buffered Add, in C and in Lua, on one thread. */
#include <stdio.h>

#include <lauxlib.h>

#include <tilekey/lua.h>
#include <tilekey/lua_kernel.h>
#include <tilekey/runtime.h>
#include <tilekey/vector.h>

#include "harness.h"

enum { BLOCKS = 8, TILE = 16 * 1024 / sizeof(float) };

/* Returns a function that makes the three tensors, and gives a launch for each language and mode. */
static const char script[] =
    "local tk, blocks, tile = require 'tilekey', ...\n"
    "local function add(core, x, y, z)\n"
    "  local share = #x // core.blocks\n"
    "  local xs, ys = core:queue('in', x.dtype, tile, 2), core:queue('in', x.dtype, tile, 2)\n"
    "  local zs = core:queue('out', x.dtype, tile, 2)\n"
    "  for offset = core.block * share, (core.block + 1) * share - 1, tile do\n"
    "    local a, b = xs:alloc(), ys:alloc()\n"
    "    core:data_copy(a, x:at(offset), tile); core:data_copy(b, y:at(offset), tile)\n"
    "    xs:enque(a); ys:enque(b)\n"
    "    a, b = xs:deque(), ys:deque()\n"
    "    local c = zs:alloc()\n"
    "    core:add(c, a, b, tile)\n"
    "    zs:enque(c); xs:free(a); ys:free(b)\n"
    "    c = zs:deque()\n"
    "    core:data_copy(z:at(offset), c, tile)\n"
    "    zs:free(c)\n"
    "  end\n"
    "end\n"
    "return function(length)\n"
    "  local x, y, z = tk.tensor('float', length, 1), tk.tensor('float', length, 2), tk.tensor('float', length)\n"
    "  local function launch(kernel, checked)\n"
    "    local plan = tk.op 'AddCustom' { inputs = { { 'x' }, { 'y' } }, outputs = { { 'z', like = 'x' } },\n"
    "      tiling = function() return { blocks = blocks } end, kernel = kernel }:plan(x, y)\n"
    "    local settings = { z = z, checked = checked }\n"
    "    return function() z:set(length - 1, 0); return plan(x, y, settings):get(length - 1) end\n"
    "  end\n"
    "  return launch('add', false), launch('add', true), launch(add, false), launch(add, true)\n"
    "end\n";

enum { IN_C, IN_C_CHECKED, IN_LUA, IN_LUA_CHECKED, LAUNCHES };

static size_t runtime_bytes, bytes_in_kernel;

static tk_status add(tk_core *core, const tk_args *args) {
    tk_view x = args->inputs[0], y = args->inputs[1], z = args->outputs[0];
    size_t share = tk_view_count(x) / tk_block_count(core), first = tk_block_index(core) * share;
    tk_queue xs = tk_init_queue(core, TK_QUEUE_IN, x.dtype, TILE, 2);
    tk_queue ys = tk_init_queue(core, TK_QUEUE_IN, x.dtype, TILE, 2);
    tk_queue zs = tk_init_queue(core, TK_QUEUE_OUT, x.dtype, TILE, 2);
    for (size_t offset = first; offset < first + share; offset += TILE) {
        tk_view a = tk_queue_alloc(core, xs), b = tk_queue_alloc(core, ys);
        tk_data_copy(core, a, tk_view_at(x, offset), TILE);
        tk_data_copy(core, b, tk_view_at(y, offset), TILE);
        tk_queue_enque(core, xs, a);
        tk_queue_enque(core, ys, b);

        a = tk_queue_deque(core, xs);
        b = tk_queue_deque(core, ys);
        tk_view c = tk_queue_alloc(core, zs);
        tk_add(core, c, a, b, TILE);
        tk_queue_enque(core, zs, c);
        tk_queue_free(core, xs, a);
        tk_queue_free(core, ys, b);

        c = tk_queue_deque(core, zs);
        tk_data_copy(core, tk_view_at(z, offset), c, TILE);
        tk_queue_free(core, zs, c);
    }
    bytes_in_kernel = runtime_bytes;
    return tk_core_status(core);
}

static void require_lua(lua_State *L, int outcome) {
    tk_error error;
    if (outcome != LUA_OK)
        bench_require(tk_error_set(&error, TK_SCRIPT_ERROR, "%s", lua_tostring(L, -1)), &error);
}

typedef struct launch {
    lua_State *L;
    int function; /* its place on the stack */
} launch;

static uint64_t run(void *context) {
    const launch *self = context;
    lua_pushvalue(self->L, self->function);
    require_lua(self->L, lua_pcall(self->L, 0, 1, 0));
    uint64_t last = (uint64_t)lua_tonumber(self->L, -1);
    lua_pop(self->L, 1);
    return last;
}

static void compare(const bench_row *row, const char *subject, launch *timed, const char *peer,
                    launch *beside, double most_times) {
    bench_contender contenders[] = {{subject, run, timed, .goal = 0},
                                    {peer, run, beside, .goal = 1 / most_times}};
    bench_measure(row, contenders, 2);
}

static void measure(lua_State *L, const char *size, size_t length) {
    char in_c[64], in_lua[64], either[64];
    snprintf(in_c, sizeof in_c, "Add in C, %s", size);
    snprintf(in_lua, sizeof in_lua, "Add in Lua, %s", size);
    snprintf(either, sizeof either, "Add, 16 KiB tiles, %s", size);
    if (!bench_wanted("Lua kernels", either) && !bench_wanted("checked mode", either) &&
        !bench_wanted("checked mode", in_c) && !bench_wanted("checked mode", in_lua))
        return;

    int top = lua_gettop(L);
    lua_pushvalue(L, top);
    lua_pushinteger(L, (lua_Integer)length);
    require_lua(L, lua_pcall(L, 1, LAUNCHES, 0));
    launch launches[LAUNCHES];
    for (int i = 0; i < LAUNCHES; i++)
        launches[i] = (launch){L, top + 1 + i};

    compare(&(bench_row){"Lua kernels", either, "element", length}, "Lua", &launches[IN_LUA], "C",
            &launches[IN_C], 1.5);
    compare(&(bench_row){"checked mode", in_c, "element", length}, "checked", &launches[IN_C_CHECKED],
            "unchecked", &launches[IN_C], 10);
    compare(&(bench_row){"checked mode", in_lua, "element", length}, "checked", &launches[IN_LUA_CHECKED],
            "unchecked", &launches[IN_LUA], 10);

    run(&launches[IN_C_CHECKED]);
    bench_figure("checked mode", either, "bytes of shadow/byte of tensor",
                 (double)(bytes_in_kernel - runtime_bytes) / (double)(3 * length * sizeof(float)));
    lua_settop(L, top);
}

void bench_main(void) {
    tk_error error;
    tk_allocator allocator = bench_counting_allocator(&runtime_bytes);
    tk_lua_options options = {.kernels = &(tk_lua_kernel){.name = "add", .run = add}, .kernel_count = 1};
    tk_runtime_options one_thread = {.allocator = &allocator, .threads = 1};
    bench_require(tk_runtime_new(&one_thread, &options.runtime, &error), &error);
    lua_State *L;
    bench_require(tk_lua_new_state(&options, &L, &error), &error);

    require_lua(L, luaL_loadstring(L, script));
    lua_pushinteger(L, BLOCKS);
    lua_pushinteger(L, TILE);
    require_lua(L, lua_pcall(L, 2, 1, 0));
    measure(L, "64K", 1 << 16);
    measure(L, "1M", 1 << 20);
    measure(L, "16M", 1 << 24);

    tk_lua_close_state(L);
    tk_runtime_free(options.runtime);
}
