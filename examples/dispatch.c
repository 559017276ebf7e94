/* Embeds dispatch: read an operator's sources once, and then for each call encode a key, find this host's
 * kernel for it, and fill in the kernel's TilingData.
 *
 * usage: dispatch examples/add_custom */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <tilekey/tilekey.h>

enum { LENGTH = 1000, BLOCKS = 3, MOST_DATA = 64 };
enum { PARAM_T, PARAM_BUFFERS, PARAM_COUNT }; /* as the operator's template declares them */

/* ---- The host's kernel. As on the device, it knows only its block and the bytes of its TilingData. ---- */

typedef struct add_data {
    uint64_t length, share;
} add_data;

static void add_floats(uint64_t block, const void *bytes, const float *x, const float *y, float *z) {
    add_data data;
    memcpy(&data, bytes, sizeof data);
    for (uint64_t i = block * data.share; i < (block + 1) * data.share && i < data.length; i++)
        z[i] = x[i] + y[i];
}

typedef struct kernel {
    void (*run)(uint64_t block, const void *bytes, const float *x, const float *y, float *z);
    tk_field_slot length, share;
} kernel;

/* ---- Once ---- */

typedef struct host {
    tk_template *key_template;
    tk_dispatcher *dispatcher;
    kernel float_kernel;
} host;

/* Called for each key. This host has no kernel for float16, so those keys will be refused. */
static tk_status bind_kernel(void *context, const tk_dispatch_target *target, void **value, tk_error *error) {
    host *h = context;
    uint64_t dtype;
    if (!tk_template_value(h->key_template, PARAM_T, target->key, &dtype) || dtype != TK_FLOAT32)
        return TK_NO_KERNEL;
    if (!target->layout || tk_struct_size(target->layout) > MOST_DATA)
        return tk_error_set(error, TK_MISMATCH, "this host needs a struct of up to %d bytes", MOST_DATA);
    *value = &h->float_kernel;
    h->float_kernel.run = add_floats;
    tk_status status = tk_struct_slot(target->layout, "length", &h->float_kernel.length, error);
    return status == TK_OK ? tk_struct_slot(target->layout, "share", &h->float_kernel.share, error) : status;
}

static tk_status load(host *h, const char *path, tk_error *error) {
    tk_source *source = NULL;
    tk_outline *outline = NULL;
    const tk_template *key_template;
    tk_status status = tk_source_load(path, NULL, &source, error);
    if (status == TK_OK)
        status = tk_source_template(source, &key_template, error);
    if (status == TK_OK)
        status = tk_outline_new(&(tk_outline_desc){.name = path, .source = source}, NULL, &outline, error);
    if (status == TK_OK) {
        h->key_template = tk_template_retain(key_template);
        tk_dispatcher_desc desc = {.outline = outline, .bind = bind_kernel, .context = h, .each_key = true};
        status = tk_dispatcher_new(&desc, NULL, &h->dispatcher, error);
    }
    tk_outline_free(outline);
    tk_source_free(source);
    return status;
}

/* ---- For each call. Nothing here allocates. ---- */

static tk_status add(const host *h, tk_dtype dtype, const float *x, const float *y, float *z,
                     tk_error *error) {
    uint64_t values[PARAM_COUNT] = {[PARAM_T] = dtype, [PARAM_BUFFERS] = 2}, key;
    tk_status status = tk_template_encode(h->key_template, values, PARAM_COUNT, &key, error);
    if (status != TK_OK)
        return status;

    const tk_dispatch_target *target = tk_dispatcher_lookup(h->dispatcher, key);
    if (!target)
        return tk_dispatcher_check_key(h->dispatcher, key, error);
    printf("key %" PRIu64 " reads %s\n", key, target->struct_name);

    const kernel *chosen = target->value;
    unsigned char data[MOST_DATA] = {0};
    status = tk_slot_set_uint(chosen->length, data, LENGTH, error);
    if (status == TK_OK)
        status = tk_slot_set_uint(chosen->share, data, (LENGTH + BLOCKS - 1) / BLOCKS, error);
    for (uint64_t block = 0; status == TK_OK && block < BLOCKS; block++)
        chosen->run(block, data, x, y, z);
    return status;
}

int main(int argc, char **argv) {
    static float x[LENGTH], y[LENGTH], z[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        x[i] = (float)i, y[i] = 1;

    host h = {0};
    tk_error error;
    bool right = load(&h, argc > 1 ? argv[1] : "examples/add_custom", &error) == TK_OK &&
                 add(&h, TK_FLOAT32, x, y, z, &error) == TK_OK &&
                 add(&h, TK_FLOAT16, x, y, z, &error) == TK_NO_KERNEL;
    fprintf(right ? stdout : stderr, "%s\n", error.message);
    for (int i = 0; i < LENGTH; i++)
        right = right && z[i] == x[i] + y[i];
    tk_dispatcher_free(h.dispatcher);
    tk_template_free(h.key_template);
    return !right;
}
