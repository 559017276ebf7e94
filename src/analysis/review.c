/* What `check` knows, told to whoever asks an outline about its keys. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "analysis/changes.h"
#include "base/error.h"
#include "base/options.h"
#include "source/read/reader.h"

/* One fault tends to repeat at many keys. */
enum { MOST_OF_A_KIND = 3 };

/* A template may have 2^60. */
enum { MOST_KEYS_TRIED = 4096 };

typedef struct reviewer {
    const tk_outline *outline;
    const uint64_t *key;
    tk_options options;
    struct tally {
        const char *name;
        size_t count;
    } tallies[16];
} reviewer;

/* Counts one more of a kind. False once they are only counted. */
static bool is_told(reviewer *in, const char *name) {
    struct tally *tally = in->tallies;
    while (tally + 1 < in->tallies + TK_COUNT_OF(in->tallies) && tally->name &&
           strcmp(tally->name, name) != 0)
        tally++;
    tally->name = name;
    return ++tally->count <= MOST_OF_A_KIND;
}

static void tell(reviewer *in, tk_diagnostic diagnostic) {
    diagnostic.severity = TK_MIN(diagnostic.severity, TK_WARNING);
    if (is_told(in, diagnostic.name))
        tk_report(&TK_REPORTER(&in->options), &diagnostic);
}

static void tell_of_rest(const reviewer *in) {
    for (size_t i = 0; i < TK_COUNT_OF(in->tallies); i++) {
        if (in->tallies[i].count <= MOST_OF_A_KIND)
            continue;
        char message[64];
        snprintf(message, sizeof message, "and %zu more of this kind", in->tallies[i].count - MOST_OF_A_KIND);
        tk_report(&TK_REPORTER(&in->options),
                  &(tk_diagnostic){.severity = TK_NOTE, .name = in->tallies[i].name, .message = message});
    }
}

/* ---- Keys ---- */

static void review_key(reviewer *in, uint64_t key) {
    const tk_outline *outline = in->outline;
    const tk_kernel_key *branch = tk_outline_branch(outline, key);
    const tk_data_class *class = outline->rules ? NULL : tk_outline_class(outline, key);
    const char *name;
    tk_error why;
    tk_diagnostic diagnostic = tk_diagnostic_of(TK_FINDING(RULE_FAULT), why.message, NULL);
    diagnostic.position = branch ? branch->position : diagnostic.position;
    if (outline->rules && tk_outline_struct_of(outline, key, &name, &why) != TK_OK) {
        diagnostic.name = why.status == TK_CONFLICT ? TK_FINDING(RULE_CONFLICT)->name : diagnostic.name;
        tell(in, diagnostic);
    } else if (class && branch && branch->struct_read && !outline->source->kernel.no_tiling &&
               !tk_class_allows(outline->source, class, branch->struct_read)) {
        diagnostic.name = TK_FINDING(STRUCT_MISMATCH)->name;
        tk_error_set(&why, TK_CONFLICT, "the key %" PRIu64 " reads %s, but registers %s", key,
                     branch->struct_read, class->struct_name);
        tell(in, diagnostic);
    }
}

/* A registered operator's template or rules can have a key that none of its kernels takes. */
static void review_kernel(reviewer *in, uint64_t key) {
    const tk_struct *layout;
    if (tk_op_struct_of(in->outline->op, key, &layout, NULL) != TK_NO_KERNEL ||
        !is_told(in, TK_FINDING(NO_KERNEL)->name))
        return;
    /* The message goes through all the operator's keys, so it is made only to be shown. */
    tk_error why;
    tk_op_struct_of(in->outline->op, key, &layout, &why);
    tk_diagnostic warning =
        tk_diagnostic_of(TK_FINDING(NO_KERNEL), why.message,
                         "the template or the rules have it, so add it to a kernel's `keys` or `when`");
    tk_report(&TK_REPORTER(&in->options), &warning);
}

static tk_status review_kernels(reviewer *in, tk_error *error) {
    const tk_outline *outline = in->outline;
    if (in->key) {
        if (tk_outline_has_key(outline, *in->key))
            review_kernel(in, *in->key);
    } else if (outline->key_template) {
        tk_keys *keys;
        TK_TRY(tk_keys_new(outline->key_template, &in->options, &keys, error));
        uint64_t key;
        for (size_t tried = 0; tried < MOST_KEYS_TRIED && tk_keys_next(keys, &key); tried++)
            review_kernel(in, key);
        tk_keys_free(keys);
    } else {
        for (size_t i = 0; i < TK_MIN(outline->key_count, MOST_KEYS_TRIED); i++)
            review_kernel(in, outline->keys[i]);
    }
    return TK_OK;
}

static void review_keys(reviewer *in) {
    const tk_outline *outline = in->outline;
    const tk_source *source = outline->source;
    if (!outline->key_template && outline->rules_error.status != TK_OK &&
        outline->rules_error.status != TK_NOT_FOUND && outline->template_error.status == TK_NOT_FOUND)
        tell(in, (tk_diagnostic){.severity = TK_WARNING,
                                 .name = TK_FINDING(UNRESOLVED)->name,
                                 .message = outline->rules_error.message,
                                 .note = "so no key's struct is known"});
    for (size_t i = 0; source && i < source->caveats.count; i++) {
        const tk_caveat *caveat = &source->caveats.items[i];
        if (!in->key || !caveat->has_key || caveat->key == *in->key)
            tell(in, caveat->diagnostic);
    }
    for (size_t i = 0; !outline->key_template && i < outline->key_count; i++)
        if (!in->key || outline->keys[i] == *in->key)
            review_key(in, outline->keys[i]);
}

/* ---- Chips ---- */

static void add_count(tk_text *text, uint64_t count, const char *noun, const char *what) {
    if (count)
        tk_text_add(text, "%s%" PRIu64 " %s%s %s", text->length ? ", " : "", count, noun,
                    count == 1 ? "" : "s", what);
}

/* Adds nothing if the chip has the same keys and structs. */
static tk_status describe_chip(const reviewer *in, const tk_outline *other, tk_text *text, tk_error *error) {
    bool knows = tk_outline_keys_known(in->outline, NULL) == TK_OK;
    if (knows != (tk_outline_keys_known(other, NULL) == TK_OK))
        tk_text_add(text, "its keys are %s", knows ? "not known" : "known");
    tk_changes *changes;
    TK_TRY(tk_compare_pair(in->outline, other, 0, true, &(tk_options){.allocator = in->options.allocator},
                           &changes, error));
    add_count(text, changes->keys[TK_KEY_ADDED].count, "key", "added");
    add_count(text, changes->keys[TK_KEY_REMOVED].count, "key", "missing");
    add_count(text, changes->keys[TK_KEY_CHANGED].count, "key", "with another meaning");
    add_count(text, changes->structs.count, "struct", "with another layout");
    tk_changes_free(changes);
    if (in->key && tk_outline_has_key(other, *in->key) && !tk_outline_has_key(in->outline, *in->key))
        tk_text_add(text, "%sit has the key %" PRIu64, text->length ? "; " : "", *in->key);
    return TK_OK;
}

static tk_status review_chip(const reviewer *in, const tk_platform *chip, tk_error *error) {
    char difference[256], message[512], note[64];
    tk_text text = tk_text_in(difference, sizeof difference);
    tk_outline *other;
    TK_TRY(tk_outline_for_chip(in->outline, chip, in->options.allocator, &other, error));
    tk_status status = other ? describe_chip(in, other, &text, error) : TK_OK;
    tk_outline_free(other);
    const tk_platform *own = in->outline->platform;
    snprintf(message, sizeof message, "this is read for %s%s, and the %s differs: %s",
             own ? "the " : "no chip", own ? tk_family_name(own->family) : "", tk_family_name(chip->family),
             difference);
    snprintf(note, sizeof note, "give --platform %s to see it", tk_family_name(chip->family));
    tk_diagnostic diagnostic = tk_diagnostic_of(TK_FINDING(OTHER_CHIP), message, note);
    if (text.length)
        tk_report(&TK_REPORTER(&in->options), &diagnostic);
    return status;
}

tk_status tk_outline_review(const tk_outline *outline, const uint64_t *key, const tk_options *given,
                            tk_error *error) {
    reviewer in = {.outline = outline, .key = key};
    TK_TRY(TK_READ_OPTIONS(&in.options, given, diagnostic_context, error));
    review_keys(&in);
    if (outline->op)
        TK_TRY(review_kernels(&in, error));
    tell_of_rest(&in);
    const tk_platform *chip;
    for (size_t i = 0; (chip = tk_chip_at(i)); i++)
        TK_TRY(review_chip(&in, chip, error));
    return TK_OK;
}
