/* Checks that what ends docs/vector-calls.md or lua/meta/vector.lua is what the table of calls gives.
 *
 *     vector-reference FILE            fails if it is not
 *     vector-reference FILE --write    makes it so */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tilekey/vector.h>

#define MARK "The rest is generated: build/tests/vector/vector-reference"

static const struct {
    tk_dtype dtype;
    const char *name;
} dtypes[] = {{TK_FLOAT16, "f16"},      {TK_BFLOAT16, "bf16"},    {TK_FLOAT32, "f32"},
              {TK_FLOAT64, "f64"},      {TK_INT4, "s4"},          {TK_INT8, "s8"},
              {TK_UINT8, "u8"},         {TK_INT16, "s16"},        {TK_UINT16, "u16"},
              {TK_INT32, "s32"},        {TK_UINT32, "u32"},       {TK_INT64, "s64"},
              {TK_UINT64, "u64"},       {TK_BOOL, "bool"},        {TK_COMPLEX32, "c32"},
              {TK_COMPLEX64, "c64"},    {TK_FLOAT8_E5M2, "e5m2"}, {TK_FLOAT8_E4M3FN, "e4m3"},
              {TK_FLOAT8_E8M0, "e8m0"}, {TK_HIFLOAT8, "hif8"},    {TK_FLOAT4_E2M1, "e2m1"},
              {TK_FLOAT4_E1M2, "e1m2"}};

enum { DTYPES = sizeof dtypes / sizeof dtypes[0] };

static FILE *out;

/* Writes the names whose bits are set. A NULL name is skipped. */
static void list(unsigned bits, const char *const *names, size_t count, const char *between) {
    const char *before = "";
    for (size_t i = 0; i < count; i++)
        if (bits >> i & 1 && names[i]) {
            fprintf(out, "%s%s", before, names[i]);
            before = between;
        }
}

static const char *const operands[] = {"dst",    "bits", "src0", "src1",   "scratch",
                                       "scalar", "step", "mode", "length", "pitch"};

enum { OPERANDS = sizeof operands / sizeof operands[0] };

/* ---- The manual ---- */

static void write_calls(void) {
    static const char *const rules[] = {"strided",     "many repeats", "wide strides",   "no overlap",
                                        "accumulates", "saturates",    "returns a count"};
    fputs("\n## Calls\n\n| Call | On the device | Gives | Rules |\n|---|---|---|---|\n", out);
    const tk_vector_call *call;
    for (tk_vector_op op = 0; (call = tk_vector_call_at(op)); op++) {
        fprintf(out, "| `%s%s", call->name, call->operands ? "(" : "");
        list(call->operands, operands, OPERANDS, ", ");
        fprintf(out, "%s` | %s | %s%s", call->operands ? ", count)" : "", call->device_name, call->summary,
                call->modes ? ". Modes: " : "");
        list(~0u, call->modes, call->mode_count, ", ");
        fputs(" | ", out);
        list(call->rules, rules, sizeof rules / sizeof rules[0], ", ");
        for (tk_family family = 0; tk_family_name(family); family++)
            if (call->uses_reserve >> family & 1)
                fprintf(out, ", reserve on %s", tk_family_name(family));
        const char *before = "not on ";
        for (tk_family family = 0; tk_family_name(family); family++)
            if (call->absent_on >> family & 1) {
                fprintf(out, "%s%s", before, tk_family_name(family));
                before = ", ";
            }
        fputs(" |\n", out);
    }
}

static void write_heading(const char *title, const char *columns, const char *rule) {
    fprintf(out, "\n## %s\n\n%s", title, columns);
    for (tk_family family = 0; tk_family_name(family); family++)
        fprintf(out, " %s |", tk_family_name(family));
    fprintf(out, "\n%s", rule);
    for (tk_family family = 0; tk_family_name(family); family++)
        fputs("---|", out);
    fputs("\n", out);
}

static void write_set(tk_dtype_set set) {
    if (tk_dtype_set_has(set, TK_COMPLEX128))
        fputs(tk_dtype_set_has(set, TK_BFLOAT16) ? " any" : " any but bf16", out);
    else if (tk_dtype_set_has(set, TK_COMPLEX32))
        fprintf(out, " any up to %d bits", tk_dtype_set_has(set, TK_COMPLEX64) ? 64 : 32);
    else
        for (size_t i = 0; i < DTYPES; i++)
            if (tk_dtype_set_has(set, dtypes[i].dtype))
                fprintf(out, " %s", dtypes[i].name);
    fputs(set ? " |" : " - |", out);
}

static bool same_dtypes(const tk_vector_call *a, const tk_vector_call *b) {
    return a->dtypes == b->dtypes && memcmp(a->device_dtypes, b->device_dtypes, sizeof a->device_dtypes) == 0;
}

/* Calls with the same dtypes share the row of the first of them. */
static void write_dtypes(void) {
    write_heading("Dtypes", "| Calls | Host |", "|---|---|");
    const tk_vector_call *call, *other;
    for (tk_vector_op op = 0; (call = tk_vector_call_at(op)); op++) {
        tk_vector_op first = 0;
        while (!same_dtypes(tk_vector_call_at(first), call))
            first++;
        if (first != op || !call->dtypes)
            continue;
        for (tk_vector_op later = op; (other = tk_vector_call_at(later)); later++)
            if (same_dtypes(other, call))
                fprintf(out, "%s `%s`", later == op ? "|" : ",", other->name);
        fputs(" |", out);
        write_set(call->dtypes);
        for (tk_family family = 0; tk_family_name(family); family++)
            write_set(call->device_dtypes[family]);
        fputs("\n", out);
    }
}

static void write_modes(unsigned modes) {
    const unsigned five =
        1 << TK_CAST_RINT | 1 << TK_CAST_FLOOR | 1 << TK_CAST_CEIL | 1 << TK_CAST_ROUND | 1 << TK_CAST_TRUNC;
    const tk_vector_call *cast = tk_vector_call_at(TK_VECTOR_CAST);
    bool has_five = (modes & five) == five;
    fputs(modes == 0 ? " -" : modes == five ? " R" : has_five ? " R " : " ", out);
    list(has_five ? modes & ~five : modes, cast->modes, cast->mode_count, " ");
    fputs(" |", out);
}

static void write_casts(void) {
    write_heading("Casts on the device", "| Pair |", "|---|");
    for (size_t pair = 0; pair < (size_t)DTYPES * DTYPES; pair++) {
        tk_dtype from = dtypes[pair / DTYPES].dtype, to = dtypes[pair % DTYPES].dtype;
        unsigned anywhere = 0;
        for (tk_family family = 0; tk_family_name(family); family++)
            anywhere |= tk_cast_modes(family, from, to);
        if (!anywhere)
            continue;
        fprintf(out, "| %s to %s |", dtypes[pair / DTYPES].name, dtypes[pair % DTYPES].name);
        for (tk_family family = 0; tk_family_name(family); family++)
            write_modes(tk_cast_modes(family, from, to));
        fputs("\n", out);
    }
    fputs("\nR stands for rint, floor, ceil, round and trunc.\n", out);
}

/* ---- The LuaLS annotations ---- */

static void write_method(const tk_vector_call *call) {
    fprintf(out, "\n---%s: %s.\n", call->device_name, call->summary);
    for (unsigned i = 0; i < OPERANDS; i++) {
        unsigned operand = call->operands & 1u << i;
        if (operand == TK_OPERAND_MODE)
            fprintf(out, "---@param mode tilekey.%s\n", call->mode_type);
        else if (operand)
            fprintf(out, "---@param %s %s\n", operands[i],
                    operand & (TK_OPERAND_SCALAR | TK_OPERAND_STEP)    ? "number"
                    : operand & (TK_OPERAND_LENGTH | TK_OPERAND_PITCH) ? "integer"
                    : operand == TK_OPERAND_SCRATCH                    ? "tilekey.View?"
                                                                       : "tilekey.View");
    }
    fprintf(out, "---@param count %s\n%sfunction Core:%s(",
            call->rules & TK_CALL_STRIDED ? "tilekey.Extent" : "integer",
            call->rules & TK_CALL_COUNTS ? "---@return integer kept\n" : "", call->name);
    list(call->operands, operands, OPERANDS, ", ");
    fputs(", count) end\n", out);
}

/* The call with the most modes of a type gives its alias. Modes that start at 1 may be given by number. */
static void write_alias(tk_vector_op op) {
    const tk_vector_call *call = tk_vector_call_at(op), *other;
    for (tk_vector_op rival = 0; (other = tk_vector_call_at(rival)); rival++)
        if (other->modes && strcmp(other->mode_type, call->mode_type) == 0 &&
            other->mode_count + (rival < op) > call->mode_count)
            return;
    fprintf(out, "\n---@alias tilekey.%s \"", call->mode_type);
    list(~0u, call->modes, call->mode_count, "\"|\"");
    fputc('"', out);
    for (unsigned mode = 1; !call->modes[0] && mode < call->mode_count; mode++)
        fprintf(out, "|%u", mode);
    fputc('\n', out);
}

static void write_annotations(void) {
    const tk_vector_call *call;
    for (tk_vector_op op = 0; (call = tk_vector_call_at(op)); op++) {
        if (call->modes)
            write_alias(op);
        if (call->operands)
            write_method(call);
    }
}

/* ---- The file ---- */

static int fail(const char *path, const char *why) {
    fprintf(stderr, "%s: %s\n", path, why);
    return EXIT_FAILURE;
}

int main(int argc, char **argv) {
    static char page[1 << 17], tables[1 << 16];
    if (argc < 2)
        return fail("usage", "vector-reference FILE [--write]");
    FILE *file = fopen(argv[1], "r");
    if (!file || fread(page, 1, sizeof page - 1, file) == 0 || fclose(file) != 0 || !strstr(page, MARK))
        return fail(argv[1], "cannot be read, or lacks the line " MARK);
    char *rest = strchrnul(strstr(page, MARK), '\n') + 1;

    out = fmemopen(tables, sizeof tables, "w");
    if (strstr(page, "---@meta") == page) {
        write_annotations();
    } else {
        write_calls();
        write_dtypes();
        write_casts();
    }
    fclose(out);
    if (argc == 2)
        return strcmp(rest, tables) == 0 ? EXIT_SUCCESS : fail(argv[1], "it is out of date: add --write");

    *rest = '\0';
    file = fopen(argv[1], "w");
    bool written = file && fprintf(file, "%s%s", page, tables) > 0 && fclose(file) == 0;
    return written ? EXIT_SUCCESS : fail(argv[1], "cannot be written");
}
