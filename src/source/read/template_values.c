/* The inside of one declaration or selection macro: a name, and values. */
#include <inttypes.h>
#include <string.h>

#include "source/read/reader.h"

typedef struct value_reader {
    tk_unit *unit;
    tk_entry entry;
    bool takes_expressions; /* the vendor's enumerator evaluates these, and only picks the digits from others
                             */
    TK_ARRAY(uint64_t) values;
    TK_ARRAY(const char *) names;
} value_reader;

static tk_finding fatal(const value_reader *in, const tk_lint *lint, const char *note) {
    return (tk_finding){lint, in->entry.macro->location, note, .verdict = in->entry.verdict};
}

const char *tk_take_raw_name(tk_unit *unit, tk_phrase *span) {
    tk_phrase name = tk_phrase_take_until(unit, span, ",");
    if (name.at < name.end && !name.at->origin && name.at->symbol->is_name && tk_phrase_length(name) > 1 &&
        (name.at[1].symbol->is_name || name.at[1].symbol->word == W_NUMBER)) {
        tk_unit_report(unit, (tk_finding){.lint = TK_FINDING(MISSING_COMMA), name.at[1].location},
                       "a comma is missing after '%s'", name.at->symbol->text);
        span->at = name.end = name.at + 1;
    } else {
        tk_phrase_accept(span, ',');
    }
    return tk_phrase_name(unit, name);
}

bool tk_list_has(const tk_value_list *list, uint64_t value) {
    for (size_t i = 0; i < list->range_count; i++)
        if (list->ranges[i].first <= value && value <= list->ranges[i].last)
            return true;
    for (size_t i = 0; i < list->value_count; i++)
        if (list->values[i] == value)
            return true;
    return false;
}

/* ---- What the vendor's enumerator would see ---- */

/* It takes each run of digits in the preprocessed text for a value. */
static bool digits_give(tk_phrase span, uint64_t value) {
    size_t runs = 0;
    uint64_t number = 0;
    for (; span.at < span.end; span.at++) {
        const tk_symbol *symbol = span.at->symbol;
        if (symbol->builtin == BUILTIN_MACRO) {
            runs++;
            number = symbol->builtin_value;
            continue;
        }
        for (const char *at = symbol->text; *(at += strcspn(at, "0123456789")); runs++)
            for (number = 0; *at >= '0' && *at <= '9'; at++)
                number = number * 10 + (uint64_t)(*at - '0');
    }
    return runs == 1 && number == value;
}

/* Or it hands the text to Python, which knows the native names and no others. */
static bool python_reads(tk_phrase span) {
    for (; span.at < span.end; span.at++) {
        const tk_symbol *symbol = span.at->symbol;
        if (symbol->is_name && !tk_word_is_vendor_macro(symbol->word) && tk_phrase_word(span, 1) != W_SCOPE &&
            (symbol->builtin == BUILTIN_NONE || symbol->builtin >= BUILTIN_SCALAR))
            return false;
        if (symbol->word == W_NUMBER &&
            (strpbrk(symbol->text, "uUlL'") ||
             (symbol->text[0] == '0' && symbol->text[1] && symbol->text[1] <= '9')))
            return false;
    }
    return true;
}

static void lint_spelling(value_reader *in, tk_phrase span, uint64_t value) {
    if (in->entry.macro->symbol->word == W_DETERMINISTIC_SEL ||
        (in->takes_expressions ? python_reads(span) : digits_give(span, value)))
        return;
    const char *note = tk_unit_format(in->unit, "write %" PRIu64 ", or a macro for it", value);
    tk_unit_report(in->unit, (tk_finding){.lint = TK_FINDING(MISREAD_VALUE), span.at->location, note},
                   "C++ reads '%s' as %" PRIu64 ", but the vendor's enumerator reads only text, and does not",
                   tk_phrase_text(in->unit, span), value);
}

/* ---- Values ---- */

/* No compiler sees a selection, and the enumerator passes over a name that has no digits. */
static bool is_passed_over(const value_reader *in, tk_phrase written, tk_cause cause) {
    int word = in->entry.macro->symbol->word;
    bool is_value = word == W_BOOL_SEL || word == W_DTYPE_SEL || (word == W_UINT_SEL && in->values.count > 0);
    return is_value && cause.is_unknown_name && tk_phrase_length(written) == 1 &&
           !strpbrk(written.at->symbol->text, "0123456789") &&
           !tk_unit_excuse(in->unit, written.at->symbol, written.at);
}

static bool take_value(value_reader *in, tk_phrase *span) {
    tk_unit *unit = in->unit;
    const tk_token *first = span->at;
    tk_value value = tk_take_constant(unit, in->entry.scope, span);
    if (value.cause.what && (span->at == span->end || tk_phrase_word(*span, 0) == ',') &&
        is_passed_over(in, (tk_phrase){first, span->at}, value.cause)) {
        tk_unit_report(unit,
                       (tk_finding){TK_FINDING(UNKNOWN_CONSTANT), first->location, "define it, or remove it",
                                    NULL, true},
                       "'%s' is defined nowhere, so the vendor's enumerator passes over it",
                       first->symbol->text);
        return true;
    }
    if (value.cause.what) {
        tk_unit_report_cause(unit, value.cause, "a template's value", in->entry.verdict);
        return false;
    }
    tk_phrase written = {first, span->at};
    lint_spelling(in, written, value.bits);
    return TK_APPEND(unit->workspace, &in->values, value.bits) &&
           TK_APPEND(unit->workspace, &in->names, tk_phrase_name(unit, written));
}

static bool read_values(value_reader *in) {
    for (tk_phrase span = in->entry.arguments; span.at < span.end;) {
        if (tk_phrase_accept(&span, ',')) {
            tk_unit_report(in->unit, (tk_finding){.lint = TK_FINDING(STRAY_TOKEN), span.at[-1].location},
                           "a comma too many");
            continue;
        }
        if (!take_value(in, &span))
            return false;
        if (span.at < span.end && !tk_phrase_accept(&span, ',') &&
            (span.at->symbol->is_name || span.at->symbol->word == W_NUMBER))
            tk_unit_report(in->unit, (tk_finding){.lint = TK_FINDING(MISSING_COMMA), span.at->location},
                           "a comma is missing before this value");
    }
    return true;
}

static bool keep_listed(value_reader *in, size_t from, tk_value_list *list) {
    if (from >= in->values.count)
        return true;
    list->value_count = in->values.count - from;
    list->values = tk_unit_copy(in->unit, in->values.items + from, list->value_count, sizeof *list->values);
    list->names = tk_unit_copy(in->unit, in->names.items + from, list->value_count, sizeof *list->names);
    return list->values && list->names;
}

/* [width,] mode, then values; or a number of ranges, their ends, and in a mix more values. */
static bool shape_uint(value_reader *in, tk_param *param) {
    const uint64_t *values = in->values.items;
    size_t count = in->values.count, at = in->entry.macro->symbol->word == W_UINT_DECL;
    if (count <= at || values[at] > TK_MODE_MIX) {
        tk_unit_report(in->unit,
                       fatal(in, TK_FINDING(BAD_MODE), "the modes are ASCENDC_TPL_UI_LIST, _RANGE and _MIX"),
                       "%s needs a mode after its %s", param->name, at ? "width" : "name");
        return false;
    }
    param->bits = at ? (uint32_t)TK_MIN(values[0], UINT32_MAX) : 0;
    uint64_t mode = values[at++];
    if (mode == TK_MODE_LIST)
        return keep_listed(in, at, &param->list);

    uint64_t ranges = at < count ? values[at++] : 0;
    size_t left = count - at;
    if (ranges > left / 2 || (mode == TK_MODE_RANGE && ranges * 2 != left)) {
        tk_unit_report(
            in->unit,
            fatal(in, TK_FINDING(BAD_MODE),
                  "give the number of ranges, then both ends of each; only ASCENDC_TPL_UI_MIX takes more"),
            "%s announces %" PRIu64 " range%s, but %zu number%s", param->name, ranges, ranges == 1 ? "" : "s",
            left, left == 1 ? " follows" : "s follow");
        return false;
    }
    param->list.range_count = (size_t)ranges;
    param->list.ranges = tk_unit_copy(in->unit, values + at, (size_t)ranges, sizeof(tk_value_range));
    return param->list.ranges && keep_listed(in, at + 2 * (size_t)ranges, &param->list);
}

/* ASCENDC_TPL_INPUT and _OUTPUT are written among the values, but are none. Only the first counts. */
static void take_out_bindings(value_reader *in, tk_param *param) {
    size_t kept = 0;
    for (size_t i = 0; i < in->values.count; i++) {
        uint64_t value = in->values.items[i];
        if (value < TK_INPUT_BIAS || value > INT32_MAX) {
            in->names.items[kept] = in->names.items[i];
            in->values.items[kept++] = value;
        } else if (param->binding == TK_UNBOUND) {
            param->binding = value < TK_OUTPUT_BIAS ? TK_FROM_INPUT : TK_FROM_OUTPUT;
            param->tensor_index =
                (uint32_t)(value - (value < TK_OUTPUT_BIAS ? TK_INPUT_BIAS : TK_OUTPUT_BIAS));
        }
    }
    in->values.count = kept;
}

static void lint_unlisted(const value_reader *in, const tk_param *param) {
    int word = in->entry.macro->symbol->word;
    if (param->binding != TK_UNBOUND && in->values.count == 0 && word >= W_DTYPE_DECL &&
        word <= W_FORMAT_DECL)
        tk_unit_report(
            in->unit,
            (tk_finding){.lint = TK_FINDING(UNLISTED_VALUES),
                         in->entry.macro->location,
                         "list the values that are selected, before the binding"},
            "%s has only a binding, which the specification allows but the vendor's enumerator does not",
            param->name);
}

static void close_reader(value_reader *in) {
    TK_DISCARD(in->unit->workspace, &in->values);
    TK_DISCARD(in->unit->workspace, &in->names);
}

bool tk_read_param(tk_unit *unit, tk_entry entry, tk_param *param) {
    int word = entry.macro->symbol->word;
    *param = (tk_param){.name = tk_take_raw_name(unit, &entry.arguments),
                        .kind = (tk_param_kind)(word - (word < W_UINT_SEL ? W_UINT_DECL : W_UINT_SEL)),
                        .position = tk_unit_position(unit, entry.macro)};
    value_reader in = {
        unit, entry, .takes_expressions = param->kind == TK_PARAM_DATATYPE || param->kind == TK_PARAM_FORMAT};
    if (!param->name) {
        tk_unit_report(unit, fatal(&in, TK_FINDING(BAD_NAME), NULL), "%s must start with a parameter's name",
                       entry.macro->symbol->text);
        return false;
    }
    bool ok = read_values(&in);
    if (ok && param->kind != TK_PARAM_UINT) {
        take_out_bindings(&in, param);
        lint_unlisted(&in, param);
    }
    ok = ok && (param->kind == TK_PARAM_UINT ? shape_uint(&in, param) : keep_listed(&in, 0, &param->list));
    close_reader(&in);
    return ok;
}

static bool read_struct_name(tk_unit *unit, tk_entry entry, tk_selection *selection) {
    const char *name = tk_phrase_name(unit, entry.arguments);
    selection->struct_name = name ? name : tk_phrase_text(unit, entry.arguments);
    if (!*selection->struct_name)
        tk_unit_report(
            unit,
            (tk_finding){TK_FINDING(BAD_ARGUMENTS), entry.macro->location, NULL, .verdict = entry.verdict},
            "%s takes a struct's name", entry.macro->symbol->text);
    return *selection->struct_name != '\0';
}

bool tk_read_property(tk_unit *unit, tk_entry entry, tk_selection *selection) {
    const tk_symbol *macro = entry.macro->symbol;
    if (macro->word == W_STRUCT_SEL)
        return read_struct_name(unit, entry, selection);
    value_reader in = {unit, entry, .takes_expressions = false};
    bool ok = read_values(&in), is_switch = macro->word == W_DETERMINISTIC_SEL;
    if (ok && (in.values.count != 1 || (is_switch && in.values.items[0] > 1))) {
        tk_unit_report(unit, fatal(&in, TK_FINDING(BAD_ARGUMENTS), NULL), "%s takes %s", macro->text,
                       is_switch ? "either true or false" : "one kernel type");
        ok = false;
    }
    if (ok && is_switch) {
        selection->deterministic = in.values.items[0] != 0;
    } else if (ok) {
        selection->has_kernel_type = true;
        selection->kernel_type = (tk_kernel_type)TK_MIN(in.values.items[0], INT32_MAX);
    }
    close_reader(&in);
    return ok;
}
