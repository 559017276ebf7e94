// From REGISTER_TILING_DATA_CLASS to descriptions of structs.
#include <charconv>

#include "ascendc/operator.hpp"

namespace tilekey {
namespace {

// Gives its index among `structs`, where it follows those that it nests.
size_t add_struct(const optiling::TilingDef &def, std::vector<tk_host_struct> &structs, Keeper &keeper) {
    for (size_t i = 0; i < structs.size(); i++)
        if (std::string_view(structs[i].name) == def.GetTilingClassName())
            return i;
    std::vector<tk_field> fields;
    std::vector<size_t> nested;
    for (const optiling::TilingDef::Field &field : def.tk_fields()) {
        fields.push_back(field.field);
        nested.push_back(
            field.field.type == TK_FIELD_STRUCT ? add_struct(def.tk_nested(field), structs, keeper) : 0);
    }
    structs.push_back({def.GetTilingClassName(), keeper.keep(fields), keeper.keep(nested), fields.size()});
    return structs.size() - 1;
}

bool names_a_key(const std::string &name, const std::string &type, uint64_t &key) {
    if (name.compare(0, type.size() + 1, type + "_") != 0)
        return false;
    const char *end = name.data() + name.size();
    std::from_chars_result read = std::from_chars(name.data() + type.size() + 1, end, key);
    return read.ec == std::errc() && read.ptr == end;
}

} // namespace

// Structs that are registered under other names are kept too, since a kernel may read any of them by name.
void describe_structs(const std::string &type, HostOperator &host) {
    std::vector<tk_host_struct> structs;
    std::vector<tk_host_class> classes;
    for (const auto &[name, make] : registries().tiling_classes) {
        tk_host_class entry{};
        entry.struct_index = add_struct(*make(), structs, host.keeper);
        entry.has_key = names_a_key(name, type, entry.key);
        if (entry.has_key || name == type)
            classes.push_back(entry);
    }
    host.structs = host.keeper.keep(structs);
    host.struct_count = structs.size();
    host.classes = host.keeper.keep(classes);
    host.class_count = classes.size();
}

} // namespace tilekey
