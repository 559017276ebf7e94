#include "import/program/aclnn.h"

#include "base/error.h"
#include "base/text.h"

static const char *const attr_types[] = {
    [TK_ATTR_INT] = "int64_t ",
    [TK_ATTR_FLOAT] = "double ",
    [TK_ATTR_BOOL] = "bool ",
    [TK_ATTR_STRING] = "const char *",
    [TK_ATTR_DTYPE] = "int64_t ",
    [TK_ATTR_LIST_INT] = "const aclIntArray *",
    [TK_ATTR_LIST_FLOAT] = "const aclFloatArray *",
    [TK_ATTR_LIST_BOOL] = "const aclBoolArray *",
};

/* Parameters are numbered, since an OpDef's names need not be C++'s. */
typedef struct writer {
    tk_string parameters, operands, attributes;
} writer;

static void add_operands(writer *w, const tk_op *op, size_t first, size_t end) {
    size_t input_count = tk_op_input_count(op);
    for (size_t i = first; i < end; i++) {
        size_t giver = i;
        if (i < input_count || !tk_op_output_is_input(op, i - input_count, &giver))
            tk_string_add(&w->parameters, "const aclTensor%s *operand%zu, ",
                          tk_op_operand(op, NULL, i)->presence == TK_DYNAMIC ? "List" : "", i);
        tk_string_add(&w->operands, "operand%zu, ", giver);
    }
}

static tk_status add_attributes(writer *w, const tk_op *op, tk_error *error) {
    const tk_attr_desc *desc;
    for (size_t i = 0; (desc = tk_op_attr(op, i)); i++) {
        if (desc->attr.kind >= TK_COUNT_OF(attr_types))
            return TK_FAIL(error, TK_UNSUPPORTED,
                           "%s can have no aclnn functions: its attribute '%s' is a %s", tk_op_name(op),
                           desc->attr.name, tk_attr_kind_name(desc->attr.kind));
        tk_string_add(&w->parameters, "%sattribute%zu, ", attr_types[desc->attr.kind], i);
        tk_string_add(&w->attributes, "attribute%zu, ", i);
    }
    return TK_OK;
}

static const char *text_of(const tk_string *string) {
    return string->bytes.count ? string->bytes.items : "";
}

tk_status tk_aclnn_write(tk_scratchpad *scratch, const tk_op *op, const char *folder, const char *chosen,
                         tk_aclnn *written, tk_error *error) {
    tk_string empty = {.allocator = &scratch->allocator};
    writer w = {empty, empty, empty};
    size_t input_count = tk_op_input_count(op);
    add_operands(&w, op, 0, input_count);
    TK_TRY(add_attributes(&w, op, error));
    add_operands(&w, op, input_count, input_count + tk_op_output_count(op));

    const char *name = written->name = tk_scratch_format(scratch, "%s", tk_op_name(op));
    const char *planning = tk_scratch_format(
        scratch,
        "extern \"C\" aclnnStatus aclnn%sGetWorkspaceSize(%suint64_t *size, aclOpExecutor **executor)", name,
        text_of(&w.parameters));
    const char *launching = tk_scratch_format(
        scratch,
        "extern \"C\" aclnnStatus aclnn%s(void *workspace, uint64_t size, aclOpExecutor *executor, aclrtStream stream)",
        name);
    written->header = tk_scratch_format(scratch, "#include <tilekey/ascendc/launch/aclnn.h>\n%s;\n%s;\n",
                                        planning, launching);
    written->source =
        tk_scratch_format(scratch,
                          "#include <tilekey/ascendc/launch/operator.h>\n"
                          "%s { return tilekey::plan_operator(%s, %s, {%s}, {%s}, size, executor); }\n"
                          "%s { return tilekey::launch_operator(workspace, size, executor, stream); }\n",
                          planning, tk_scratch_literal(scratch, folder),
                          chosen ? tk_scratch_literal(scratch, chosen) : "nullptr", text_of(&w.operands),
                          text_of(&w.attributes), launching);
    return TK_OK;
}
