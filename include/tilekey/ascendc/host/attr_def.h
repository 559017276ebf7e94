// An attribute in an OpDef.
#ifndef TILEKEY_ASCENDC_HOST_ATTR_DEF_H
#define TILEKEY_ASCENDC_HOST_ATTR_DEF_H

#include <string>
#include <vector>

#include <tilekey/attr.h>

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };

class OpAttrDef {
public:
    explicit OpAttrDef(const char *name);

    OpAttrDef &AttrType(Option option);
    OpAttrDef &Comment(const char *text);
    OpAttrDef &Version(uint32_t) { return *this; } // only names the generated aclnn function

    // Each gives the kind, and the default of an optional attribute.
    OpAttrDef &Int(int64_t value = 0);
    OpAttrDef &Float(float value = 0);
    OpAttrDef &Bool(bool value = false);
    OpAttrDef &String(const char *value = "");
    OpAttrDef &ListInt(const std::vector<int64_t> &values = {});
    OpAttrDef &ListFloat(const std::vector<float> &values = {});
    OpAttrDef &ListBool(const std::vector<bool> &values = {});
    OpAttrDef &ListListInt(const std::vector<std::vector<int64_t>> &values = {});

    bool IsRequired() const { return declared.required; }

    struct {
        std::string name, comment;
        bool required = true;
        tk_attr scalar{}; // the kind, and a value that needs no storage
        std::string text;
        std::vector<float> reals;
        std::vector<bool> booleans;
        std::vector<std::vector<int64_t>> lists; // one, for a list of integers
    } declared;

private:
    OpAttrDef &of_kind(tk_attr_kind kind);
};

} // namespace ops

#endif
