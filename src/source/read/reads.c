/* Which struct does a kernel read at a key, when it registers none?
 *
 * The read may lie in a function or class that the entry names, behind tests of the key or of template
 * parameters. The way there is kept as a list of steps, to be run for any key. Whatever is not understood
 * may go either way, so a key gets a struct only if no other can be reached. */
#include <string.h>

#include "source/read/reader.h"

enum { MOST_STEPS = 4096, MOST_VISITS = 4096, MOST_DEPTH = 100 };

/* A function, a class, a member of one, or an alias. */
typedef struct definition {
    tk_phrase whole, params, body;
    bool is_open;
    struct definition *next; /* of the same name */
} definition;

typedef struct named {
    definition *definitions;
    bool reads;
} named;

typedef struct tracer {
    tk_reader *reader;
    tk_unit *unit;
    tk_names by_name;
    size_t visits;
    unsigned depth;
    bool gave_up;
} tracer;

static named *find_named(const tracer *in, const tk_token *token) {
    return token->symbol->word == W_NAME
               ? tk_names_get(&in->by_name, token->symbol->text, token->symbol->length)
               : NULL;
}

static bool is_read(const tk_token *token) {
    return token->symbol->word == W_GET_DATA || tk_word_reads_struct(token->symbol->word);
}

static bool may_read(const tracer *in, tk_phrase span) {
    for (tk_unit_step(in->unit, tk_phrase_length(span)); span.at < span.end; span.at++)
        if (is_read(span.at) || (find_named(in, span.at) && find_named(in, span.at)->reads))
            return true;
    return false;
}

/* ---- Definitions ---- */

/* A member that is defined outside its class goes by the class's name. */
static const tk_token *defined_name(tk_unit *unit, tk_phrase head) {
    const tk_token *name = NULL, *last = NULL;
    for (tk_phrase inside; head.at < head.end && tk_phrase_word(head, 0) != ':';) {
        int word = tk_phrase_word(head, 0);
        if ((word == W_STRUCT || word == W_CLASS || word == W_USING) && tk_phrase_word(head, 1) == W_NAME)
            return head.at + 1;
        if (tk_phrase_take_group(unit, &head, '(', &inside)) {
            name = last ? last : name;
            last = NULL;
        } else if (word != '<' || !tk_phrase_take_angles(unit, &head)) {
            last = word == W_NAME && !(last && head.at[-1].symbol->word == W_SCOPE) ? head.at : last;
            head.at++;
        }
    }
    return name;
}

static void add_definition(tracer *in, const tk_token *name, definition found) {
    tk_name *entry =
        tk_names_enter(&in->by_name, &in->unit->arena.allocator, name->symbol->text, name->symbol->length);
    if (!tk_workspace_got(in->unit->workspace, entry) ||
        !(entry->value = entry->value ? entry->value : tk_unit_alloc(in->unit, 1, sizeof(named))))
        return;
    named *list = entry->value;
    found.next = list->definitions;
    list->definitions = tk_unit_copy(in->unit, &found, 1, sizeof found);

    /* C++ declares before it uses, but for the members of a class, so one pass finds nearly all. */
    list->reads = list->reads || may_read(in, found.body);
}

static tk_phrase take_params(tk_unit *unit, tk_phrase *span) {
    const tk_token *start = span->at;
    bool has_params = tk_phrase_accept(span, W_TEMPLATE) && tk_phrase_word(*span, 0) == '<' &&
                      tk_phrase_take_angles(unit, span);
    return has_params ? (tk_phrase){start + 2, span->at - 1} : (tk_phrase){0};
}

static void find_definitions(tracer *in) {
    tk_unit *unit = in->unit;
    for (tk_phrase span = tk_phrase_of(&unit->tokens); span.at < span.end && tk_unit_ok(unit);) {
        definition found = {.whole.at = span.at};
        found.params = take_params(unit, &span);
        tk_phrase head = tk_phrase_take_until(unit, &span, ";{");
        bool opens_scope = head.at < head.end && head.end[-1].symbol->word == W_STRING;
        for (const tk_token *token = head.at; token < head.end; token++)
            opens_scope |= token->symbol->word == W_NAMESPACE;
        if (tk_phrase_word(head, 0) == W_USING && tk_phrase_word(head, 2) == '=')
            found.body = (tk_phrase){head.at + 3, head.end};
        else if (opens_scope || !tk_phrase_take_group(unit, &span, '{', &found.body))
            span.at += span.at < span.end;
        found.whole.end = span.at;
        const tk_token *name = found.body.at ? defined_name(unit, head) : NULL;
        if (name)
            add_definition(in, name, found);
    }
}

/* ---- Tracing ---- */

/* Only sites know their scopes. */
static tk_scope *scope_near(const tk_unit *unit, const definition *around, const tk_token *token) {
    size_t low = 0;
    for (size_t high = unit->sites.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(unit->sites.items[middle].token <= token ? &low : &high) = middle;
    }
    for (size_t i = low; i < TK_MIN(low + 2, unit->sites.count); i++)
        if (around->whole.at <= unit->sites.items[i].token && unit->sites.items[i].token < around->whole.end)
            return unit->sites.items[i].scope;
    return unit->global;
}

static size_t add_step(tracer *in, tk_read_step step) {
    tk_source *source = in->reader->source;
    in->gave_up |=
        source->read_steps.count == MOST_STEPS || !TK_APPEND(in->unit->workspace, &source->read_steps, step);
    return source->read_steps.count - 1;
}

static const char *text_of(tracer *in, const tk_test_site *at, tk_phrase span) {
    const char *text = tk_phrase_length(span) == 1 ? tk_meaning_of(at, span).text : NULL;
    return text ? text : tk_phrase_text(in->unit, span);
}

static void trace(tracer *in, const definition *around, tk_phrase span, const tk_meaning *meanings);

/* With no `at`, the arguments are the key's parameters. */
static void visit(tracer *in, definition *callee, const tk_test_site *at, tk_phrase arguments) {
    const tk_meaning *meanings = NULL;
    size_t index = 0;
    for (tk_phrase params = callee->params; params.at < params.end; index++) {
        const tk_token *name = tk_template_item_name(in->unit, tk_take_template_item(in->unit, &params));
        tk_meaning meaning = {0};
        if (!at && index < in->reader->params.count) {
            meaning = (tk_meaning){.kind = MEANS_PARAM, .number = index};
        } else if (arguments.at < arguments.end) {
            tk_phrase argument = tk_take_template_item(in->unit, &arguments);
            meaning = tk_meaning_of(at, argument);
            meaning.text = text_of(in, at, argument);
        }
        meaning.name = name ? name->symbol : NULL;
        meaning.next = meanings;
        meanings = tk_unit_copy(in->unit, &meaning, 1, sizeof meaning);
    }
    in->gave_up |= ++in->visits > MOST_VISITS;
    callee->is_open = true;
    trace(in, callee, callee->body, meanings);
    callee->is_open = false;
}

static void trace_name(tracer *in, const tk_test_site *at, tk_phrase rest) {
    const tk_token *token = rest.at++;
    if (is_read(token)) {
        tk_phrase written = tk_site_struct(in->unit, &(tk_site){.token = token});
        bool is_named = token->symbol->word != W_GET_DATA && written.at < written.end;
        add_step(in,
                 (tk_read_step){.struct_name =
                                    is_named ? tk_keep_text(in->reader, text_of(in, at, written)) : NULL});
        return;
    }
    tk_phrase arguments = {0};
    if (tk_phrase_word(rest, 0) == '<' && tk_phrase_take_angles(in->unit, &rest))
        arguments = (tk_phrase){token + 2, rest.at - 1};
    for (definition *callee = find_named(in, token)->definitions; callee; callee = callee->next)
        if (!callee->is_open && !in->gave_up)
            visit(in, callee, at, arguments);
}

/* The `else` of a chain is traced by the caller's loop, so that a long chain takes no deep recursion. */
static tk_phrase trace_if(tracer *in, const definition *around, const tk_test_site *at, tk_phrase condition,
                          tk_phrase body, tk_phrase otherwise) {
    tk_source *source = in->reader->source;
    bool body_reads = may_read(in, body), otherwise_reads = may_read(in, otherwise);
    const tk_test *test = body_reads || otherwise_reads ? tk_test_of(at, condition) : NULL;
    if (test && body_reads) {
        size_t step = add_step(in, (tk_read_step){.test = test, .wanted = true});
        trace(in, around, body, at->meanings);
        if (!in->gave_up)
            source->read_steps.items[step].skip_to = source->read_steps.count;
    }
    if (!test || !otherwise_reads)
        return (tk_phrase){0};
    add_step(in, (tk_read_step){.test = test});
    return otherwise;
}

static void trace_chain(tracer *in, const definition *around, tk_test_site at, tk_phrase *span) {
    tk_source *source = in->reader->source;
    size_t first = source->read_steps.count;
    tk_phrase rest = *span, condition, body;
    for (bool is_first = true; tk_take_if(in->unit, &rest, &condition, &body); is_first = false) {
        tk_phrase otherwise = tk_take_otherwise(in->unit, &rest, body);
        if (is_first)
            *span = rest;
        at.scope = scope_near(in->unit, around, condition.at);
        otherwise = trace_if(in, around, &at, condition, body, otherwise);
        if (rest.at < rest.end && !is_first)
            trace(in, around, rest, at.meanings);
        rest = in->gave_up ? (tk_phrase){0} : otherwise;
    }
    trace(in, around, rest, at.meanings);
    for (size_t i = first; i < source->read_steps.count; i++)
        if (!source->read_steps.items[i].skip_to)
            source->read_steps.items[i].skip_to = source->read_steps.count;
}

static void trace(tracer *in, const definition *around, tk_phrase span, const tk_meaning *meanings) {
    tk_test_site at = {in->unit, NULL, meanings, &in->reader->source->arena};
    in->gave_up |= ++in->depth > MOST_DEPTH;
    while (span.at < span.end && !in->gave_up && tk_unit_step(in->unit, 1)) {
        const tk_token *token = span.at;
        tk_phrase rest = span, condition, body;
        if (token->symbol->word == W_IF && tk_take_if(in->unit, &rest, &condition, &body)) {
            trace_chain(in, around, at, &span);
            continue;
        }
        if (may_read(in, (tk_phrase){token, token + 1})) {
            at.scope = scope_near(in->unit, around, token);
            trace_name(in, &at, span);
        }
        span.at++;
    }
    in->depth--;
}

/* Tracing a chain of branches takes time by the square of its length. */
static bool is_worth_tracing(const tk_reader *reader) {
    enum { MOST_KEYS = 256 };
    const tk_source *source = reader->source;
    bool names_struct = false;
    TK_EACH_SITE(site, reader->unit)
    names_struct |= tk_word_reads_struct(tk_site_word(site));
    return names_struct && !source->rules && !reader->lints && source->keys.count <= MOST_KEYS;
}

void tk_find_reads(tk_reader *reader) {
    tracer in = {.reader = reader, .unit = reader->unit};
    const tk_token *entry = NULL;
    if (!is_worth_tracing(reader))
        return;
    TK_EACH_SITE(site, in.unit) {
        tk_phrase body = {0};
        const tk_token *name = tk_site_entry(in.unit, site, &body);
        entry = body.at ? name : entry;
    }
    if (entry)
        find_definitions(&in);
    const named *found = entry && tk_unit_ok(in.unit) ? find_named(&in, entry) : NULL;
    if (found)
        visit(&in, found->definitions, NULL, (tk_phrase){0});
    if (in.gave_up)
        reader->source->read_steps.count = 0;
    tk_names_free(&in.by_name, &in.unit->arena.allocator);
}

const char *tk_source_struct_read(const tk_source *source, uint64_t key) {
    const char *found = NULL;
    for (size_t i = 0; i < source->read_steps.count;) {
        const tk_read_step *step = &source->read_steps.items[i++];
        if (step->test && tk_test_truth(step->test, source->tpl, &key) == (tk_truth)!step->wanted)
            i = step->skip_to;
        else if (!step->test && (!step->struct_name || (found && strcmp(found, step->struct_name) != 0)))
            return NULL;
        else if (!step->test)
            found = step->struct_name;
    }
    return found;
}
