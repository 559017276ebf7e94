/* Each line of the input is an expression. The VM and the batch VM must agree with folding the unoptimised
 * syntax, and the lines together, taken as rules, must look keys up as the single rules say. */
#include <tilekey/rules.h>

#include "fuzz.h"

enum { MOST_LINES = 6, KEY_COUNT = 27 };

static void format_diagnostic(void *context, const tk_diagnostic *diagnostic) {
    char text[256];
    (void)context;
    REQUIRE(diagnostic->position.column <= diagnostic->source_length + 1);
    tk_diagnostic_format(diagnostic, text, sizeof text);
}

static bool discard(void *context, const char *bytes, size_t length) {
    (void)context;
    return !memchr(bytes, '\0', length);
}

/* The numbers in the text and their neighbours are where an optimiser goes wrong. */
static void choose_keys(const char *text, uint64_t keys[KEY_COUNT]) {
    uint64_t number = UINT64_MAX;
    for (size_t i = 0; i < KEY_COUNT; i += 3) {
        keys[i] = number - 1;
        keys[i + 1] = number;
        keys[i + 2] = number + 1;
        text += strcspn(text, "0123456789");
        number = *text ? strtoull(text, (char **)&text, 0) : (number + i) * UINT64_C(0x9E3779B97F4A7C15) >> i;
    }
}

static void check_expression(const char *text, const uint64_t keys[KEY_COUNT]) {
    tk_expr_options options = {.on_diagnostic = format_diagnostic};
    tk_expr *expr;
    tk_error error;
    if (tk_expr_compile(text, &options, &expr, &error) != TK_OK)
        return;
    REQUIRE(tk_expr_disassemble(expr, discard, NULL, NULL) == TK_OK);

    uint64_t values[KEY_COUNT];
    tk_status batch = tk_expr_eval_many(expr, keys, KEY_COUNT, values), first_fault = TK_OK;
    for (size_t i = 0; i < KEY_COUNT; i++) {
        tk_expr_constant key = {"TILING_KEY_VAR", {keys[i], true}};
        tk_expr_options folding = {.names = {.constants = &key, .constant_count = 1}};
        tk_expr_value folded = {.is_unsigned = tk_expr_is_unsigned(expr)};
        uint64_t value;
        tk_status status = tk_expr_eval(expr, keys[i], &value);
        REQUIRE(status == tk_expr_calculate(text, strlen(text), &folding, &folded, NULL));
        REQUIRE(value == folded.bits && value == values[i] &&
                folded.is_unsigned == tk_expr_is_unsigned(expr));
        first_fault = first_fault == TK_OK ? status : first_fault;
    }
    REQUIRE(batch == first_fault);
    tk_expr_free(expr);
}

/* Each rule has a struct of its own. */
static void check_lookup(const tk_rules *rules, uint64_t key, bool proved_apart) {
    size_t expected = 0, matched = 0, index;
    tk_status fault = TK_OK;
    for (size_t i = 0; i < tk_rules_count(rules); i++) {
        bool matches;
        tk_status status = tk_rules_matches(rules, i, key, &matches);
        fault = fault == TK_OK ? status : fault;
        expected = matches ? i + 1 : expected;
        matched += matches;
    }
    tk_status status = tk_rules_lookup_index(rules, key, &index);
    REQUIRE(status == (fault != TK_OK ? fault : matched > 1 ? TK_CONFLICT : TK_OK));
    REQUIRE(status != TK_OK || index == expected);
    REQUIRE(!proved_apart || matched <= 1);
}

static void note_doubt(void *proved_apart, const tk_diagnostic *diagnostic) {
    if (strcmp(diagnostic->name, "rule-conflict") == 0 || strcmp(diagnostic->name, "undecided-overlap") == 0)
        *(bool *)proved_apart = false;
}

static void check_rules(const tk_rule *list, size_t count, const uint64_t keys[KEY_COUNT]) {
    bool proved_apart = true;
    tk_rules_desc desc = {
        .default_struct = "Default", .rules = list, .rule_count = count, .keep_going = true};
    tk_options options = {.on_diagnostic = note_doubt, .diagnostic_context = &proved_apart};
    tk_rules *rules;
    REQUIRE(tk_rules_new(&desc, &options, &rules, NULL) == TK_OK);
    for (size_t i = 0; i < KEY_COUNT; i++)
        check_lookup(rules, keys[i], proved_apart);
    tk_rules_write_smt(rules, (tk_rule_pair){0, count - 1}, discard, NULL, NULL);
    tk_rules_free(rules);
}

/* Writes out "K", so that one changed byte can name the key. */
static char *expand(const uint8_t *bytes, size_t length) {
    char *text = calloc(length + 1, sizeof "TILING_KEY_VAR"), *end = text;
    REQUIRE(text);
    for (size_t i = 0; i < length; i++)
        end = bytes[i] == 'K' ? stpcpy(end, "TILING_KEY_VAR") : mempcpy(end, &bytes[i], 1);
    return text;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    static const char *const structs[MOST_LINES] = {"A", "B", "C", "D", "E", "F"};
    char *text = expand(bytes, length);
    uint64_t keys[KEY_COUNT];
    choose_keys(text, keys);

    tk_rule rules[MOST_LINES];
    size_t count = 0;
    for (char *rest = text; rest && count < MOST_LINES; count++) {
        rules[count] = (tk_rule){.expr = strsep(&rest, "\n"), .struct_name = structs[count]};
        check_expression(rules[count].expr, keys);
    }
    /* One pair that cannot be decided takes as long as a thousand expressions, so only some inputs ask. */
    if (count > 1 && length % 16 == 0)
        check_rules(rules, count, keys);
    free(text);
    return 0;
}
