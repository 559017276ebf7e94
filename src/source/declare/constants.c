/* C++'s constant expressions. Unlike those of #if, which the expression VM evaluates, their values have
 * types: `~0u` has 32 bits, and a cast cuts. */
#include <string.h>

#include <tilekey/expr.h>

#include "source/declare/scope.h"

typedef struct reader {
    tk_unit *unit;
    tk_scope *scope;
    tk_phrase *span;
} reader;

static tk_value failure(const char *what, const tk_token *token) {
    return (tk_value){.type = TK_FIELD_INT32, .cause = {what, token, false}};
}

static tk_value unexpected(const reader *in) {
    return in->span->at < in->span->end ? failure("a constant expression cannot have", in->span->at)
                                        : failure("a value is missing after", in->span->at - 1);
}

/* ---- Types of values ---- */

tk_value tk_value_convert(tk_value value, tk_field_type type) {
    switch (type) {
    case TK_FIELD_BOOL: value.bits = value.bits != 0; break;
    case TK_FIELD_CHAR:
    case TK_FIELD_UINT8: value.bits = (uint8_t)value.bits; break;
    case TK_FIELD_UINT16: value.bits = (uint16_t)value.bits; break;
    case TK_FIELD_UINT32: value.bits = (uint32_t)value.bits; break;
    case TK_FIELD_INT8: value.bits = (uint64_t)(int8_t)value.bits; break;
    case TK_FIELD_INT16: value.bits = (uint64_t)(int16_t)value.bits; break;
    case TK_FIELD_INT32: value.bits = (uint64_t)(int32_t)value.bits; break;
    default: break;
    }
    value.type = type;
    return value;
}

bool tk_value_is_negative(tk_value value) {
    return value.type != TK_FIELD_UINT64 && (int64_t)value.bits < 0;
}

static tk_field_type promoted(tk_field_type type) {
    return type >= TK_FIELD_INT32 && type <= TK_FIELD_UINT64 ? type : TK_FIELD_INT32;
}

/* The four promoted types are listed in the order in which C++ prefers them. */
static tk_field_type common_type(tk_value a, tk_value b) {
    return TK_MAX(promoted(a.type), promoted(b.type));
}

static tk_value typed(uint64_t bits, tk_field_type type) {
    return tk_value_convert((tk_value){.bits = bits}, type);
}

/* ---- Operands ---- */

static tk_value literal(const tk_token *token) {
    const tk_symbol *symbol = token->symbol;
    tk_expr_value value;
    if (tk_expr_calculate(symbol->text, symbol->length, NULL, &value, NULL) != TK_OK)
        return failure("not a 64-bit integer:", token);
    bool is_long = strpbrk(symbol->text, "lL") != NULL,
         may_be_unsigned = value.is_unsigned || symbol->text[0] == '0';
    if (!is_long && !value.is_unsigned && value.bits <= INT32_MAX)
        return typed(value.bits, TK_FIELD_INT32);
    if (!is_long && may_be_unsigned && value.bits <= UINT32_MAX)
        return typed(value.bits, TK_FIELD_UINT32);
    return typed(value.bits, value.is_unsigned ? TK_FIELD_UINT64 : TK_FIELD_INT64);
}

static tk_value take_unary(reader *in);

static tk_value take_bracketed(reader *in) {
    int closing = tk_phrase_accept(in->span, '(') ? ')' : tk_phrase_accept(in->span, '{') ? '}' : W_END;
    tk_value value = closing ? tk_take_constant(in->unit, in->scope, in->span) : unexpected(in);
    return value.cause.what || tk_phrase_accept(in->span, closing) ? value : unexpected(in);
}

static tk_value cast(tk_value value, const tk_type *type, const tk_token *token) {
    if (tk_type_is_integer(type))
        return tk_value_convert(value, type->field);
    return type->cause.what ? (tk_value){.cause = type->cause} : failure("not an integer type:", token);
}

/* Takes a known type, if `closing` follows it. */
static bool take_type_before(reader *in, int closing, tk_type *type) {
    tk_phrase rest = *in->span;
    if (!tk_take_type(in->unit, in->scope, &rest, TK_STRUCT_PLAIN, type) ||
        tk_phrase_word(rest, 0) != closing)
        return false;
    *in->span = rest;
    return true;
}

static tk_value take_static_cast(reader *in) {
    const tk_token *keyword = in->span->at++;
    tk_type type;
    if (!tk_phrase_accept(in->span, '<') || !take_type_before(in, '>', &type))
        return unexpected(in);
    in->span->at++;
    return cast(take_bracketed(in), &type, keyword + 2);
}

static tk_value take_size(reader *in) {
    const tk_token *keyword = in->span->at++;
    tk_type type;
    if (!tk_phrase_accept(in->span, '(') || !take_type_before(in, ')', &type))
        return failure("only a type can be measured by", keyword);
    in->span->at++;
    if (type.cause.what)
        return (tk_value){.cause = type.cause};
    return typed(keyword->symbol->word == W_SIZEOF ? tk_type_size(&type) : tk_type_alignment(&type),
                 TK_FIELD_UINT64);
}

/* "(type)value" or "(value)" */
static tk_value take_parenthesis(reader *in) {
    const tk_token *opening = in->span->at++;
    tk_type type;
    if (take_type_before(in, ')', &type) && !type.cause.what) {
        in->span->at++;
        return cast(take_unary(in), &type, opening + 1);
    }
    in->span->at = opening;
    return take_bracketed(in);
}

static tk_value member_of_argument(reader *in, const tk_token *first, const tk_token *member) {
    const tk_token *last;
    const tk_entity *argument =
        tk_scope_take_name(in->unit, in->scope, &(tk_phrase){first, member - 1}, &last);
    tk_value size;
    return tk_atvoss_size(in->unit, argument, member, &size)
               ? size
               : failure("only a compiler can work out the template argument's", member);
}

/* A constant, or a cast written as "type(value)". */
static tk_value take_named(reader *in) {
    const tk_token *first = in->span->at, *name;
    const tk_entity *entity = tk_scope_take_name(in->unit, in->scope, in->span, &name);
    if (entity && entity->kind == ENTITY_CONSTANT)
        return entity->value;
    int builtin = name && !entity ? name->symbol->builtin : BUILTIN_NONE;
    if (builtin == BUILTIN_MACRO || builtin == BUILTIN_CONSTANT || builtin == BUILTIN_ENUMERATOR)
        return typed(name->symbol->builtin_value, TK_FIELD_INT32);
    if (name && !entity && name != first && in->unit->instances)
        return member_of_argument(in, first, name);
    if (name && !entity && builtin == BUILTIN_NONE)
        return tk_phrase_word(*in->span, 0) == '('
                   ? (tk_value){.cause = {"unknown macro or function", name, true}}
                   : (tk_value){.cause = {"unknown constant", name, true}};
    in->span->at = first;
    tk_type type;
    if (!take_type_before(in, '(', &type) && !take_type_before(in, '{', &type))
        return unexpected(in);
    return cast(take_bracketed(in), &type, first);
}

static tk_value take_binding(reader *in) {
    uint64_t bias = in->span->at++->symbol->word == W_TPL_INPUT ? TK_INPUT_BIAS : TK_OUTPUT_BIAS;
    tk_value index = take_bracketed(in);
    return index.cause.what ? index : typed(index.bits + bias, TK_FIELD_INT64);
}

static tk_value take_operand(reader *in) {
    const tk_token *token = in->span->at;
    switch (tk_phrase_word(*in->span, 0)) {
    case W_END: return unexpected(in);
    case W_NUMBER: return literal(in->span->at++);
    case W_TRUE:
    case W_FALSE: return typed(in->span->at++->symbol->word == W_TRUE, TK_FIELD_BOOL);
    case W_CHARACTER:
        if (token->symbol->length != 3)
            return unexpected(in);
        return typed((unsigned char)in->span->at++->symbol->text[1], TK_FIELD_CHAR);
    case '(': return take_parenthesis(in);
    case W_STATIC_CAST: return take_static_cast(in);
    case W_SIZEOF:
    case W_ALIGNOF: return take_size(in);
    case W_TPL_INPUT:
    case W_TPL_OUTPUT: return take_binding(in);
    default: return take_named(in);
    }
}

/* ---- Operators ---- */

static tk_value apply_unary(int word, tk_value value) {
    if (value.cause.what)
        return value;
    if (word == '!')
        return typed(!value.bits, TK_FIELD_BOOL);
    return typed(word == '-' ? -value.bits : word == '~' ? ~value.bits : value.bits, promoted(value.type));
}

static tk_value take_unary(reader *in) {
    int word = tk_phrase_word(*in->span, 0);
    if (word == W_END || !tk_unit_enter(in->unit, in->span->at->location))
        return unexpected(in);
    bool is_prefix = word == '-' || word == '+' || word == '~' || word == '!';
    in->span->at += is_prefix;
    tk_value value = is_prefix ? apply_unary(word, take_unary(in)) : take_operand(in);
    tk_unit_leave(in->unit);
    return value;
}

static int precedence(int word) {
    static const uint8_t levels[W_COUNT] = {[W_OR] = 1,
                                            [W_AND] = 2,
                                            ['|'] = 3,
                                            ['^'] = 4,
                                            ['&'] = 5,
                                            [W_EQUAL] = 6,
                                            [W_NOT_EQUAL] = 6,
                                            ['<'] = 7,
                                            ['>'] = 7,
                                            [W_LESS_EQUAL] = 7,
                                            [W_GREATER_EQUAL] = 7,
                                            [W_SHIFT_LEFT] = 8,
                                            [W_SHIFT_RIGHT] = 8,
                                            ['+'] = 9,
                                            ['-'] = 9,
                                            ['*'] = 10,
                                            ['/'] = 10,
                                            ['%'] = 10};
    return levels[word];
}

static tk_value shift(const tk_token *sign, tk_value left, tk_value right) {
    tk_field_type type = promoted(left.type);
    if (right.bits >= (type <= TK_FIELD_UINT32 ? 32u : 64u))
        return failure("the count is out of range for", sign);
    if (sign->symbol->word == W_SHIFT_LEFT)
        return typed(left.bits << right.bits, type);
    return typed(tk_value_is_negative(left) ? ~(~left.bits >> right.bits) : left.bits >> right.bits, type);
}

static tk_value divide(const tk_token *sign, tk_value left, tk_value right) {
    if (right.bits == 0)
        return failure("division by zero at", sign);
    uint64_t a = tk_value_is_negative(left) ? -left.bits : left.bits;
    uint64_t b = tk_value_is_negative(right) ? -right.bits : right.bits;
    uint64_t quotient = tk_value_is_negative(left) != tk_value_is_negative(right) ? -(a / b) : a / b;
    return typed(sign->symbol->word == '/' ? quotient : left.bits - quotient * right.bits, left.type);
}

static tk_value apply_binary(const tk_token *sign, tk_value left, tk_value right) {
    int word = sign->symbol->word;
    if (word == W_SHIFT_LEFT || word == W_SHIFT_RIGHT)
        return shift(sign, left, right);
    tk_field_type type = common_type(left, right);
    uint64_t a = typed(left.bits, type).bits, b = typed(right.bits, type).bits;
    bool is_less = type == TK_FIELD_UINT64 ? a < b : (int64_t)a < (int64_t)b;
    switch (word) {
    case '+': return typed(a + b, type);
    case '-': return typed(a - b, type);
    case '*': return typed(a * b, type);
    case '&': return typed(a & b, type);
    case '|': return typed(a | b, type);
    case '^': return typed(a ^ b, type);
    case '<': return typed(is_less, TK_FIELD_BOOL);
    case '>': return typed(!is_less && a != b, TK_FIELD_BOOL);
    case W_LESS_EQUAL: return typed(is_less || a == b, TK_FIELD_BOOL);
    case W_GREATER_EQUAL: return typed(!is_less, TK_FIELD_BOOL);
    case W_EQUAL: return typed(a == b, TK_FIELD_BOOL);
    case W_NOT_EQUAL: return typed(a != b, TK_FIELD_BOOL);
    case W_AND: return typed(a && b, TK_FIELD_BOOL);
    case W_OR: return typed(a || b, TK_FIELD_BOOL);
    default: return divide(sign, typed(a, type), typed(b, type));
    }
}

/* Whether the left operand of && or || gives the result. */
static bool decides(const tk_token *sign, tk_value left) {
    return sign->symbol->word == (left.bits ? W_OR : W_AND);
}

static tk_value take_binary(reader *in, int lowest) {
    tk_value left = take_unary(in);
    for (int level; !left.cause.what && (level = precedence(tk_phrase_word(*in->span, 0))) >= lowest;) {
        const tk_token *sign = in->span->at++;
        bool is_skipped = decides(sign, left);
        in->unit->unevaluated += is_skipped;
        tk_value right = take_binary(in, level + 1);
        in->unit->unevaluated -= is_skipped;
        tk_value result = right.cause.what ? right : apply_binary(sign, left, right);
        /* An operand that is skipped cannot fault, but still has a type. */
        bool is_forgiven = result.cause.what && !right.cause.what && in->unit->unevaluated;
        left = is_forgiven ? apply_binary(sign, left, typed(1, right.type)) : result;
    }
    return left;
}

static tk_value take_side(reader *in, bool is_chosen) {
    in->unit->unevaluated += !is_chosen;
    tk_value value = tk_take_constant(in->unit, in->scope, in->span);
    in->unit->unevaluated -= !is_chosen;
    return value;
}

static tk_value take_choice(reader *in, bool condition) {
    tk_value first = take_side(in, condition);
    if (first.cause.what || !tk_phrase_accept(in->span, ':'))
        return first.cause.what ? first : unexpected(in);
    tk_value second = take_side(in, !condition);
    return second.cause.what ? second
                             : typed(condition ? first.bits : second.bits, common_type(first, second));
}

tk_value tk_take_constant(tk_unit *unit, tk_scope *scope, tk_phrase *span) {
    reader in = {unit, scope, span};
    tk_value value = take_binary(&in, 1);
    if (value.cause.what || tk_phrase_word(*span, 0) != '?')
        return value;
    if (!tk_unit_enter(unit, span->at++->location))
        return unexpected(&in);
    value = take_choice(&in, value.bits != 0);
    tk_unit_leave(unit);
    return value;
}

tk_value tk_whole_constant(tk_unit *unit, tk_scope *scope, tk_phrase span) {
    tk_value value = tk_take_constant(unit, scope, &span);
    return value.cause.what || span.at == span.end ? value : unexpected(&(reader){unit, scope, &span});
}
