/* Bytecode as text: each instruction's name, and then what it does to the accumulator. */
#include <inttypes.h>

#include "base/text.h"
#include "expr/program.h"

#define NAME(name, ...) #name,

static const char function_names[][11] = {TK_FUNCTIONS(NAME, )};
static const char operator_names[][7] = {TK_OPERATORS(NAME, ) "SELECT", TK_FAULTING_OPERATORS(NAME) "GUARD"};
static const char mode_names[][7] = {TK_MODES(NAME, )};

static void add_field(tk_text *text, const char *x, const tk_instruction *instruction) {
    bool is_masked = instruction->a != UINT64_MAX >> instruction->shift;
    tk_text_add(text, "%s%s", instruction->shift || is_masked ? "(" : "", x);
    if (instruction->shift)
        tk_text_add(text, " >> %u", instruction->shift);
    if (is_masked)
        tk_text_add(text, " & 0x%" PRIX64, instruction->a);
    tk_text_add(text, "%s", instruction->shift || is_masked ? ")" : "");
}

static void add_linear(tk_text *text, tk_function function, const char *x,
                       const tk_instruction *instruction) {
    if (function == TK_FUNCTION_FIELD && instruction->a == 0) {
        tk_text_add(text, "%" PRIu64, instruction->b + instruction->c);
        return;
    }
    add_field(text, x, instruction);
    if (function != TK_FUNCTION_FIELD)
        tk_text_add(text, function == TK_FUNCTION_RAISE ? " << %" PRIu64 : " * %" PRIu64, instruction->b);
    else if (instruction->b)
        tk_text_add(text, " ^ 0x%" PRIX64, instruction->b);
    if (instruction->c)
        tk_text_add(text, ", plus %" PRId64, (int64_t)instruction->c);
}

static void add_range(tk_text *text, uint64_t low, uint64_t high) {
    if (low == high || low - high == 2)
        tk_text_add(text, " %s %" PRIu64, low == high ? "==" : "!=", low == high ? low : low - 1);
    else if (low < high)
        tk_text_add(text, " in %" PRIu64 "..%" PRIu64, low, high);
    else
        tk_text_add(text, " not in %" PRIu64 "..%" PRIu64, high + 1, low - 1);
}

/* Works the modulus and the remainders back out of their fractions. */
static void add_digit_test(tk_text *text, const char *x, const tk_instruction *instruction) {
    typedef unsigned __int128 wide;
    uint64_t modulus = (uint64_t)(~(wide)0 / ((wide)instruction->a << 64 | instruction->d)) + 1;
    uint64_t low = instruction->b + TK_FRACTION_SLACK, high = low + instruction->c - 1;
    tk_text_add(text, "%s %% %" PRIu64, x, modulus);
    add_range(text, (wide)low * modulus >> 64, (wide)high * modulus >> 64);
}

static void add_function(tk_text *text, tk_function function, const char *x,
                         const tk_instruction *instruction) {
    switch (function) {
    case TK_FUNCTION_QUOTIENT: tk_text_add(text, "%s / %" PRIu64, x, instruction->b); break;
    case TK_FUNCTION_REMAINDER: tk_text_add(text, "%s %% %" PRIu64, x, instruction->b); break;
    case TK_FUNCTION_DIGITS:
        tk_text_add(text, "%s / %" PRIu64 " %% %" PRIu64, x, instruction->b, instruction->c);
        break;
    case TK_FUNCTION_TEST:
        add_field(text, x, instruction);
        add_range(text, instruction->b, instruction->b + instruction->c);
        break;
    case TK_FUNCTION_DIGIT_TEST: add_digit_test(text, x, instruction); break;
    default: add_linear(text, function, x, instruction); break;
    }
}

static void add_instruction(tk_text *text, const tk_instruction *instruction) {
    if (instruction->opcode >= TK_OP_FUNCTIONS) {
        tk_function function = tk_opcode_function(instruction->opcode);
        tk_operand_mode mode = tk_opcode_mode(instruction->opcode);
        tk_text_add(text, "%-6s %-11s ", mode_names[mode], function_names[function]);
        add_function(text, function, mode == TK_MODE_APPLY ? "acc" : "key", instruction);
        return;
    }
    bool has_field = instruction->opcode >= TK_OP_WITH_FIELD;
    tk_opcode opcode = tk_opcode_operator(instruction->opcode);
    tk_text_add(text, has_field ? "%-6s FIELD       " : "%s", operator_names[opcode]);
    if (has_field)
        add_linear(text, TK_FUNCTION_FIELD, "key", instruction);
    if (opcode == TK_OP_GUARD)
        tk_text_add(text, "  %" PRIu64 " if acc, else %" PRIu64, instruction->a, instruction->a + 1);
    if (instruction->guard && (tk_opcode_can_fault(opcode) || opcode == TK_OP_GUARD))
        tk_text_add(text, ", under guard %u", instruction->guard);
}

tk_status tk_expr_disassemble(const tk_expr *expr, tk_write_fn *write, void *context, tk_error *error) {
    tk_output output = {.write = write, .context = context};
    for (uint32_t i = 0; i < expr->length; i++) {
        char line[256];
        tk_text text = tk_text_in(line, sizeof line);
        add_instruction(&text, &expr->code[i]);
        tk_output_format(&output, "%3" PRIu32 "  %s\n", i, line);
    }
    return tk_output_status(&output, error);
}

const char *tk_expr_strategy(const tk_expr *expr) {
    if (expr->shape == TK_SHAPE_SET)
        return "one look into a hashed set";
    if (expr->shape == TK_SHAPE_SUM)
        return "one sum of parts of the key";
    if (expr->shape == TK_SHAPE_DECISION)
        return "tests of the key, then a truth table";
    if (expr->shape == TK_SHAPE_ONE_TEST)
        return expr->code->opcode == TK_OP_FUNCTION(TK_FUNCTION_TEST, TK_MODE_PUSH) ? "one masked range test"
                                                                                    : "one test of digits";
    return expr->may_fault ? "branch-free bytecode with fault checks" : "branch-free bytecode";
}
