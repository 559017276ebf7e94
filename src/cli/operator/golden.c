/* Each message to or from golden.py is a line of JSON, and then the bytes of the tensors that it describes. A
 * request names a `method` there. A reply counts its `bytes`, and has what the method gives or an `error`.
 * The first reply comes unasked, and says whether the file could be loaded. */
#include "golden.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "attr_json.h"
#include "call.h"

enum { PYTHONS_SOCKET = 3 };

static const char script[] = {
#include "golden.py.inc"
    0};
static const char table_script[] = {
#include "table.py.inc"
    0};

/* ---- Requests ---- */

static json_t *json_tensor(const tk_tensor_info *info, size_t bytes) {
    return json_pack("{ss so ss so ss sI}", "dtype", tk_dtype_name(info->dtype), "shape",
                     cli_json_integers(info->shape.dims, info->shape.rank), "format",
                     tk_format_name(info->format), "ori_shape",
                     cli_json_integers(info->origin_shape.dims, info->origin_shape.rank), "ori_format",
                     tk_format_name(info->origin_format), "bytes", (json_int_t)bytes);
}

/* An absent input is null, and a dynamic one a list. */
static json_t *json_inputs(const tk_tiling *tiling, tk_tensor *const *next) {
    json_t *inputs = json_array();
    const tk_operand *input;
    for (size_t i = 0; (input = tk_op_input(tiling->op, i)); i++) {
        json_t *members = json_array();
        for (size_t left = tk_tiling_input_count(tiling, i); left > 0; left--, next++)
            json_array_append_new(members, json_tensor(tk_tensor_get_info(*next), tk_tensor_bytes(*next)));
        json_array_append(inputs, json_array_size(members) == 0   ? json_null()
                                  : input->presence == TK_DYNAMIC ? members
                                                                  : json_array_get(members, 0));
        json_decref(members);
    }
    return inputs;
}

/* By its place among all the output tensors. NULL past the last. */
static const tk_tensor_info *output_at(const tk_tiling *tiling, size_t index) {
    for (size_t i = 0; i < tk_op_output_count(tiling->op); index -= tk_tiling_output_count(tiling, i++))
        if (index < tk_tiling_output_count(tiling, i))
            return tk_tiling_output_member(tiling, i, index);
    return NULL;
}

json_t *cli_golden_chip(const tk_platform *platform) {
    return json_pack("{so so}", "full_soc_version", cli_json_text(platform->name), "short_soc_version",
                     cli_json_text(tk_platform_short_soc(platform)));
}

static json_t *json_request(const tk_tiling *tiling, tk_tensor *const *inputs) {
    json_t *outputs = json_array(), *attrs = json_object();
    const tk_tensor_info *output;
    for (size_t i = 0; (output = output_at(tiling, i)); i++)
        json_array_append_new(outputs, json_tensor(output, 0));
    const tk_attr *attr;
    for (size_t i = 0; (attr = tk_tiling_attr_at(tiling, i)); i++)
        json_object_set_new(attrs, attr->name, cli_json_attr(attr));
    return json_pack("{ss so so so so}", "method", "answer", "inputs", json_inputs(tiling, inputs), "outputs",
                     outputs, "attrs", attrs, "chip", cli_golden_chip(tiling->platform));
}

/* If Python has gone, reading its reply finds that out. */
static void send_all(const cli_golden *golden, const char *bytes, size_t size) {
    for (ssize_t sent;
         size > 0 &&
         (sent = TEMP_FAILURE_RETRY(send(fileno(golden->replies), bytes, size, MSG_NOSIGNAL))) > 0;
         size -= (size_t)sent)
        bytes += sent;
}

static void send_request(const cli_golden *golden, json_t *request) {
    char *line = json_dumps(request, JSON_COMPACT);
    json_decref(request);
    send_all(golden, line, strlen(line));
    send_all(golden, "\n", 1);
    free(line);
}

/* ---- Replies ---- */

static tk_status read_reply(const cli_golden *golden, cli_reply *reply, tk_error *error) {
    *reply = (cli_reply){.json = json_loadf(golden->replies, JSON_DISABLE_EOF_CHECK, NULL)};
    reply->size = (size_t)json_integer_value(json_object_get(reply->json, "bytes"));
    reply->bytes = cli_alloc(reply->size, 1);
    if (!reply->json || getc(golden->replies) != '\n' ||
        fread(reply->bytes, 1, reply->size, golden->replies) != reply->size)
        return tk_error_set(error, TK_SYSTEM, "Python ended without an answer");
    const char *message = json_string_value(json_object_get(reply->json, "error"));
    bool is_refusal = json_is_true(json_object_get(reply->json, "refused"));
    return message ? tk_error_set(error, is_refusal ? TK_UNSUPPORTED : TK_SCRIPT_ERROR, "%s", message)
                   : TK_OK;
}

tk_status cli_golden_ask(const cli_golden *golden, json_t *request, cli_reply *reply, tk_error *error) {
    send_request(golden, request);
    return read_reply(golden, reply, error);
}

tk_shape cli_reply_shape(const json_t *dims) {
    tk_shape shape = {.rank = json_array_size(dims)};
    for (size_t i = 0; i < shape.rank && i < TK_SHAPE_MAX_RANK; i++)
        shape.dims[i] = json_integer_value(json_array_get(dims, i));
    return shape;
}

tk_status cli_reply_take(cli_reply *reply, const tk_tensor_info *info, tk_tensor **out, tk_error *error) {
    CLI_TRY(tk_tensor_new(info, NULL, out, error));
    size_t size = tk_tensor_bytes(*out);
    if (size > reply->size - reply->taken)
        return tk_error_set(error, TK_MISMATCH, "Python sent too few bytes for a tensor of %s",
                            tk_dtype_name(info->dtype));
    memcpy(tk_tensor_data(*out), reply->bytes + reply->taken, size);
    reply->taken += size;
    return TK_OK;
}

void cli_reply_free(cli_reply *reply) {
    json_decref(reply->json);
    free(reply->bytes);
}

/* A result of another shape than was planned keeps its own, for the comparison to tell. */
static tk_status take_result(cli_reply *reply, tk_tensor_info info, const json_t *dims, tk_tensor **out,
                             tk_error *error) {
    tk_shape shape = cli_reply_shape(dims);
    if (!tk_shape_equal(&shape, &info.shape))
        info = (tk_tensor_info){.dtype = info.dtype,
                                .format = TK_FORMAT_ND,
                                .origin_format = TK_FORMAT_ND,
                                .shape = shape,
                                .origin_shape = shape};
    return cli_reply_take(reply, &info, out, error);
}

tk_status cli_golden_run(void *context, const tk_tiling *tiling, tk_tensor *const *inputs,
                         tk_tensor **outputs, size_t *count, tk_error *error) {
    const cli_golden *golden = context;
    *count = 0;
    send_request(golden, json_request(tiling, inputs));
    for (size_t i = 0; i < tk_tiling_instance_count(tiling); i++)
        send_all(golden, tk_tensor_data(inputs[i]), tk_tensor_bytes(inputs[i]));

    cli_reply reply;
    tk_status status = read_reply(golden, &reply, error);
    const json_t *shapes = json_object_get(reply.json, "shapes");
    for (size_t i = 0; status == TK_OK && i < json_array_size(shapes); i++) {
        outputs[(*count)++] = NULL;
        if (!json_is_null(json_array_get(shapes, i)))
            status =
                take_result(&reply, *output_at(tiling, i), json_array_get(shapes, i), &outputs[i], error);
    }
    cli_reply_free(&reply);
    return status;
}

/* ---- The process ---- */

/* What the file prints goes to stderr, and stays out of the report. Returns 0, or an errno. */
static int start_python(pid_t *python, const char *const *words, int socket) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int cause = posix_spawn_file_actions_adddup2(&actions, socket, PYTHONS_SOCKET);
    cause = cause ? cause : posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    cause = cause ? cause : posix_spawnp(python, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

tk_status cli_golden_open(cli_golden *golden, const char *path, const tk_op *op, tk_error *error) {
    const char *named = getenv("PYTHON"), *python = named && *named ? named : "python3";
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
        !(golden->replies = fdopen(ends[0], "r")))
        return tk_error_set(error, TK_SYSTEM, "cannot start Python for %s: %s", path, strerror(errno));
    int cause = start_python(&golden->python,
                             (const char *[]){python, "-c", script, path, tk_op_name(op), table_script, NULL},
                             ends[1]);
    close(ends[1]);
    if (cause)
        return tk_error_set(
            error, TK_UNSUPPORTED,
            "%s needs Python, but %s cannot be run: %s\nnote: name one that has NumPy in PYTHON", path,
            python, strerror(cause));
    cli_reply reply;
    tk_status status = read_reply(golden, &reply, error);
    cli_reply_free(&reply);
    return status;
}

void cli_golden_close(cli_golden *golden) {
    if (golden->replies) {
        shutdown(fileno(golden->replies), SHUT_RDWR);
        fclose(golden->replies);
    }
    if (golden->python > 0)
        waitpid(golden->python, NULL, 0);
}
