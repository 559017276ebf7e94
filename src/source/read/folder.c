/* An operator's folder as one source, for one chip: its kernel for that chip, and its host. Where two kernels
 * or two templates fit alike, neither is chosen. */
#include <stdio.h>
#include <string.h>

#include "source/read/reader.h"

/* Whom a file is for. */
typedef enum audience { FOR_THIS_CHIP, FOR_ANY_CHIP, FOR_OTHER_CHIP } audience;

typedef struct folder_reader {
    tk_workspace *workspace;
    const tk_operator_folder *folder;
    const tk_source_options *options;
    tk_source *whole;
    tk_text_set reached;
} folder_reader;

/* ---- Reading the files ---- */

static bool names_tiling_struct(const char *text) {
    for (const char *at = text; (at = strstr(at, "struct ")); at++)
        if (memmem(at, strcspn(at, "{;(\n"), "iling", strlen("iling")))
            return true;
    return false;
}

/* Most headers that nothing includes have nothing for us, and a glance at the text spares reading them. */
static bool is_worth_reading(const tk_file *file, tk_side side) {
    static const char *const marks[] = {"BEGIN_TILING_DATA_DEF", "REGISTER_TILING_DATA_CLASS",
                                        "ASCENDC_TPL_ARGS_DECL", "TilingData {"};
    for (size_t i = 0; i < TK_COUNT_OF(marks); i++)
        if (strstr(file->text, marks[i]))
            return true;
    if (side == SIDE_HOST && strstr(file->path, "/op_api/"))
        return false;
    return side == SIDE_NEITHER || !tk_path_is_header(file->path) || names_tiling_struct(file->text);
}

/* Each file takes a location for every byte, and one more. */
static size_t text_bytes(const tk_workspace *workspace) {
    const tk_file *last = workspace->files.items[workspace->files.count - 1];
    return last->start + last->length - workspace->files.count;
}

/* The host's compiler knows no chip. */
static void read_member(folder_reader *in, tk_file *file, tk_side side) {
    tk_source_options options = *in->options;
    options.platform = side == SIDE_HOST ? NULL : options.platform;
    tk_source *member = (side == SIDE_HOST ? tk_source_read : tk_source_read_for_answers)(
        in->workspace, file, &(tk_reading){.options = &options, .reached = &in->reached});
    if (member && !TK_APPEND(in->workspace, &in->whole->members, member))
        tk_source_free(member);
    else if (member && side != SIDE_HOST)
        in->whole->tells_chips_apart |= member->tells_chips_apart;
}

static audience audience_of(const folder_reader *in, const char *path) {
    unsigned chips = tk_path_chips(path);
    return chips == TK_ALL_CHIPS                  ? FOR_ANY_CHIP
           : chips & tk_chip_bit(in->whole->chip) ? FOR_THIS_CHIP
                                                  : FOR_OTHER_CHIP;
}

/* A header is read by itself only if no other file has included it. */
static void read_members(folder_reader *in, bool of_host, bool headers, audience wanted) {
    for (size_t i = 0, length; i < in->folder->files.count && tk_workspace_ok(in->workspace); i++) {
        const char *path = in->folder->files.items[i];
        tk_side side = tk_path_side(path, &length);
        if ((side == SIDE_HOST) != of_host || tk_path_is_header(path) != headers ||
            audience_of(in, path) != wanted || tk_text_set_has(&in->reached, path))
            continue;
        tk_file *file = tk_file_open_named(in->workspace, path);
        if (file && text_bytes(in->workspace) > TK_SOURCE_MAX_FOLDER_BYTES)
            tk_workspace_fail(in->workspace, TK_LIMIT, "%s has more than %d bytes of C++; name one file",
                              in->whole->path, TK_SOURCE_MAX_FOLDER_BYTES);
        else if (file && is_worth_reading(file, side))
            read_member(in, file, side);
    }
}

/* ---- Choosing the kernel ---- */

/* How well a file stands for the operator. 0 is not at all. */
static int rank(const tk_source *member) {
    bool is_kernel = member->kernel_verdict.status == TK_OK;
    return member->has_entry                               ? 3
           : is_kernel && !tk_path_is_header(member->path) ? 2
                                                           : is_kernel || member->declares_template;
}

static bool have_same_template(const tk_source *a, const tk_source *b) {
    if (!a->tpl || !b->tpl)
        return false;
    tk_position first = tk_template_position(a->tpl), second = tk_template_position(b->tpl);
    return first.line == second.line && strcmp(first.file, second.file) == 0 &&
           tk_template_key_count(a->tpl) == tk_template_key_count(b->tpl);
}

static const tk_source *best_member(const tk_source *whole) {
    const tk_source *best = NULL;
    for (size_t i = 0; i < whole->members.count; i++)
        if (rank(whole->members.items[i]) > (best ? rank(best) : 0))
            best = whole->members.items[i];
    return best;
}

static bool has_entry(const folder_reader *in) {
    const tk_source *best = best_member(in->whole);
    return best && best->has_entry;
}

static bool is_named_for_operator(const folder_reader *in, const tk_source *member) {
    char stem[256];
    const char *name = tk_path_name(member->path), *suffix = strstr(name, "_apt.");
    snprintf(stem, sizeof stem, "%.*s", (int)(suffix ? (size_t)(suffix - name) : strcspn(name, ".")), name);
    return tk_are_alike(stem, in->folder->name) || tk_are_alike(stem, tk_path_name(in->folder->path));
}

static void fail_parts(folder_reader *in, tk_status status, const char *message) {
    tk_source *whole = in->whole;
    message = tk_arena_format(&whole->arena, "%s %s", whole->path, message);
    tk_workspace_got(in->workspace, message);
    whole->template_verdict = whole->kernel_verdict = whole->keys_verdict = whole->rules_verdict =
        (tk_verdict){status, message};
}

static void fail_absent(folder_reader *in) {
    char message[128] = "has no kernel and no template";
    for (size_t i = 0, length; i < in->folder->files.count; i++) {
        const char *path = in->folder->files.items[i];
        const tk_platform *other = tk_chip_among(tk_path_chips(path));
        if (other && tk_path_side(path, &length) == SIDE_KERNEL && audience_of(in, path) == FOR_OTHER_CHIP)
            snprintf(message, sizeof message, "has no kernel for the %s; try --platform %s",
                     tk_family_name(in->whole->chip->family), tk_family_name(other->family));
    }
    fail_parts(in, TK_NOT_FOUND, message);
}

/* NULL unless there is just one. */
static const tk_source *choose_kernel(folder_reader *in) {
    const tk_source *best = in->folder->kernel ? in->whole->members.items[0] : best_member(in->whole),
                    *named = NULL;
    if (!best) {
        fail_absent(in);
        return NULL;
    }
    char names[1024];
    tk_text text = tk_text_in(names, sizeof names);
    size_t count = 0, named_count = 0;
    bool share_template = true;

    tk_text_add(&text, "has several kernels; name one of them:");
    for (size_t i = 0; i < (in->folder->kernel ? 1 : in->whole->members.count); i++) {
        const tk_source *member = in->whole->members.items[i];
        if (rank(member) != rank(best))
            continue;
        tk_text_add(&text, "\n  %s", member->path);
        share_template &= have_same_template(member, best);
        count++;
        if (member->has_entry && is_named_for_operator(in, member) && ++named_count)
            named = member;
    }
    const tk_source *chosen = count == 1 ? best : named_count == 1 ? named : NULL;
    if (chosen)
        tk_merge_kernel(in->workspace, in->whole, chosen);
    else
        fail_parts(in, TK_CONFLICT, names);
    if (chosen || share_template)
        tk_merge_template(in->workspace, in->whole, chosen ? chosen : best);
    return chosen;
}

/* A kernel that hides its template behind a -D, or never includes it, leaves it to the other files. */
static void find_lone_template(folder_reader *in) {
    const tk_source *found = NULL;
    for (size_t i = 0; i < in->whole->members.count; i++) {
        const tk_source *member = in->whole->members.items[i];
        if (found && member->declares_template && !have_same_template(found, member))
            return;
        found = member->declares_template ? member : found;
    }
    if (found)
        tk_merge_template(in->workspace, in->whole, found);
}

/* ---- The host ---- */

static bool lacks_class(const folder_reader *in) {
    const tk_source *kernel = best_member(in->whole);
    for (size_t i = 0; i < in->whole->members.count; i++) {
        const tk_data_class *class;
        for (size_t j = 0; (class = tk_source_data_class(in->whole->members.items[i], j)); j++)
            if (tk_are_alike(class->op, in->folder->name))
                return false;
    }
    return kernel && kernel->has_entry && !kernel->rules && !kernel->kernel.no_tiling;
}

/* Tiling is registered by name, so one chip's or one operator's may serve another. */
static void borrow_host(folder_reader *in) {
    for (int headers = 0; headers <= 1 && lacks_class(in); headers++)
        read_members(in, true, headers, FOR_OTHER_CHIP);
    tk_file *file = lacks_class(in) && tk_path_is_operator(in->folder->path)
                        ? tk_find_borrowed_host(in->workspace, in->folder, tk_chip_bit(in->whole->chip))
                        : NULL;
    if (file)
        read_member(in, file, SIDE_HOST);
}

static void read_files(folder_reader *in, bool may_borrow) {
    if (in->folder->kernel)
        read_member(in, in->folder->kernel, SIDE_KERNEL);
    audience last = may_borrow ? FOR_OTHER_CHIP : FOR_ANY_CHIP;
    for (audience next = FOR_THIS_CHIP; !in->folder->kernel && next <= last && !has_entry(in); next++)
        read_members(in, false, false, next);
    for (int headers = 0; headers <= 1; headers++)
        for (audience next = FOR_THIS_CHIP; next <= FOR_ANY_CHIP; next++) {
            read_members(in, true, headers, next);
            if (headers && !in->folder->kernel)
                read_members(in, false, true, next);
        }
    borrow_host(in);
}

tk_source *tk_source_read_folder(tk_workspace *workspace, const tk_operator_folder *folder,
                                 const tk_platform *chip, bool may_borrow, const tk_source_options *options) {
    folder_reader in = {workspace, folder, options, tk_source_new(workspace, folder->shown),
                        .reached.arena = tk_arena_new(&workspace->arena.allocator)};
    if (!in.whole)
        return NULL;
    in.whole->chip = chip;
    for (size_t i = 0; i < folder->files.count; i++)
        in.whole->tells_chips_apart |= audience_of(&in, folder->files.items[i]) != FOR_ANY_CHIP;
    read_files(&in, may_borrow);
    if (tk_workspace_ok(workspace)) {
        tk_merge_types(workspace, in.whole, choose_kernel(&in), folder->name);
        if (in.whole->template_verdict.status == TK_NOT_FOUND && in.whole->keys.count == 0 && !folder->kernel)
            find_lone_template(&in);
    }
    tk_text_set_free(&in.reached);
    if (tk_workspace_ok(workspace))
        return in.whole;
    tk_source_free(in.whole);
    return NULL;
}
