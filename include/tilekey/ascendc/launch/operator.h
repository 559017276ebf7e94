// What the aclnn functions that `tilekey c++ --op` writes are made of.
#ifndef TILEKEY_ASCENDC_LAUNCH_OPERATOR_H
#define TILEKEY_ASCENDC_LAUNCH_OPERATOR_H

#include <initializer_list>

#include <tilekey/ascendc/launch/aclnn.h>
#include <tilekey/attr.h>

namespace tilekey {

// An input or an output. If it is absent, both are null.
struct Operand {
    Operand(const aclTensor *given) : tensor(given) {}
    Operand(const aclTensorList *given) : list(given) {}
    const aclTensor *tensor = nullptr;
    const aclTensorList *list = nullptr;
};

// A null string or array leaves the attribute at its default.
struct Attribute {
    Attribute(int64_t given) { value.kind = TK_ATTR_INT, value.integer = given; }
    Attribute(double given) { value.kind = TK_ATTR_FLOAT, value.real = static_cast<float>(given); }
    Attribute(bool given) { value.kind = TK_ATTR_BOOL, value.boolean = given; }
    Attribute(const char *given) : is_given(given) { value.kind = TK_ATTR_STRING, value.string = given; }
    Attribute(const aclTensor *array);
    tk_attr value{};
    bool is_given = true;
};

// aclnnXGetWorkspaceSize. It imports `folder` the first time; `name` is null unless that has several
// operators. Operands and attributes are in the OpDef's order.
TK_API aclnnStatus plan_operator(const char *folder, const char *name,
                                 std::initializer_list<Operand> operands,
                                 std::initializer_list<Attribute> attributes, uint64_t *workspace_size,
                                 aclOpExecutor **executor);

// aclnnX.
TK_API aclnnStatus launch_operator(void *workspace, uint64_t workspace_size, aclOpExecutor *executor,
                                   aclrtStream stream);

} // namespace tilekey

#endif
