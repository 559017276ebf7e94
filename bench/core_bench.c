/* What checked mode costs, and what Lua costs: one double-buffered Add, in C and in Lua, on one thread. */
#include <lauxlib.h>

#include <tilekey/lua.h>
#include <tilekey/lua_kernel.h>
#include <tilekey/runtime.h>
#include <tilekey/vector.h>

#include "harness.h"

enum { BLOCKS = 8 };

/* Makes the three tensors, and returns a launch for each language and mode. */
static const char script[] =
    "local tk, blocks, length, tile = require 'tilekey', ...\n"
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
    "local x, y = tk.tensor('float', length, 1), tk.tensor('float', length, 2)\n"
    "local z = tk.tensor('float', length)\n"
    "local function launch(kernel, checked)\n"
    "  local plan = tk.op 'AddCustom' { inputs = { { 'x' }, { 'y' } }, outputs = { { 'z', like = 'x' } },\n"
    "    tiling = function() return { blocks = blocks } end, kernel = kernel }:plan(x, y)\n"
    "  local settings = { z = z, checked = checked }\n"
    "  return function() z:set(length - 1, 0); return plan(x, y, settings):get(length - 1) end\n"
    "end\n"
    "return launch('add', false), launch('add', true), launch(add, false), launch(add, true)\n";

enum { IN_C, IN_C_CHECKED, IN_LUA, IN_LUA_CHECKED, LAUNCHES };

static size_t tile; /* in elements */
static size_t runtime_bytes, bytes_in_kernel;

static tk_status add(tk_core *core, const tk_args *args) {
    tk_view x = args->inputs[0], y = args->inputs[1], z = args->outputs[0];
    size_t share = tk_view_count(x) / tk_block_count(core), first = tk_block_index(core) * share;
    tk_queue xs = tk_init_queue(core, TK_QUEUE_IN, x.dtype, tile, 2);
    tk_queue ys = tk_init_queue(core, TK_QUEUE_IN, x.dtype, tile, 2);
    tk_queue zs = tk_init_queue(core, TK_QUEUE_OUT, x.dtype, tile, 2);
    for (size_t offset = first; offset < first + share; offset += tile) {
        tk_view a = tk_queue_alloc(core, xs), b = tk_queue_alloc(core, ys);
        tk_data_copy(core, a, tk_view_at(x, offset), tile);
        tk_data_copy(core, b, tk_view_at(y, offset), tile);
        tk_queue_enque(core, xs, a);
        tk_queue_enque(core, ys, b);

        a = tk_queue_deque(core, xs);
        b = tk_queue_deque(core, ys);
        tk_view c = tk_queue_alloc(core, zs);
        tk_add(core, c, a, b, tile);
        tk_queue_enque(core, zs, c);
        tk_queue_free(core, xs, a);
        tk_queue_free(core, ys, b);

        c = tk_queue_deque(core, zs);
        tk_data_copy(core, tk_view_at(z, offset), c, tile);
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

static void push_launches(lua_State *L, size_t length, launch launches[LAUNCHES]) {
    lua_settop(L, 0);
    require_lua(L, luaL_loadstring(L, script));
    lua_pushinteger(L, BLOCKS);
    lua_pushinteger(L, (lua_Integer)length);
    lua_pushinteger(L, (lua_Integer)tile);
    require_lua(L, lua_pcall(L, 3, LAUNCHES, 0));
    for (int i = 0; i < LAUNCHES; i++)
        launches[i] = (launch){L, i + 1};
}

static void measure_lua(lua_State *L, const char *name, size_t length) {
    bench_row row = {"Lua kernels", name, "element", length};
    launch launches[LAUNCHES];
    if (!bench_wanted(row.group, name))
        return;
    push_launches(L, length, launches);
    compare(&row, "Lua", &launches[IN_LUA], "C", &launches[IN_C], 1.5);
}

static void measure_checking(lua_State *L, const char *name, size_t length) {
    bench_row in_c = {"checked C kernels", name, "element", length};
    bench_row in_lua = {"checked Lua kernels", name, "element", length};
    launch launches[LAUNCHES];
    if (!bench_wanted(in_c.group, name) && !bench_wanted(in_lua.group, name))
        return;
    push_launches(L, length, launches);
    compare(&in_c, "checked", &launches[IN_C_CHECKED], "unchecked", &launches[IN_C], 10);
    compare(&in_lua, "checked", &launches[IN_LUA_CHECKED], "unchecked", &launches[IN_LUA], 10);

    run(&launches[IN_C_CHECKED]);
    bench_figure(in_c.group, name, "bytes of shadow/byte of tensor",
                 (double)(bytes_in_kernel - runtime_bytes) / (double)(3 * length * sizeof(float)));
}

void bench_main(void) {
    static const struct {
        const char *name;
        size_t length;
    } cases[] = {{"Add, 64K, 16 KiB tiles", 1 << 16},
                 {"Add, 1M, 16 KiB tiles", 1 << 20},
                 {"Add, 16M, 16 KiB tiles", 1 << 24}};
    tk_error error;
    tk_allocator allocator = bench_counting_allocator(&runtime_bytes);
    tk_lua_options options = {.kernels = &(tk_lua_kernel){.name = "add", .run = add}, .kernel_count = 1};
    tk_runtime_options one_thread = {.allocator = &allocator, .threads = 1};
    bench_require(tk_runtime_new(&one_thread, &options.runtime, &error), &error);
    lua_State *L;
    bench_require(tk_lua_new_state(&options, &L, &error), &error);

    tile = 16 * 1024 / sizeof(float);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        measure_lua(L, cases[i].name, cases[i].length);
        measure_checking(L, cases[i].name, cases[i].length);
    }
    /* The worst for checked mode: the most calls, and the finest shadow. */
    tile = TK_BLOCK_BYTES / sizeof(float);
    measure_checking(L, "Add, 64K, 32-byte tiles", 1 << 16);

    tk_lua_close_state(L);
    tk_runtime_free(options.runtime);
}
