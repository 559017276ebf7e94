// From an OpDef to a tk_op_desc.
#include <algorithm>

#include <strings.h>

#include "ascendc/operator.hpp"

namespace tilekey {
namespace {

using Declared = decltype(ops::OpParamDef::declared);

// ---- A chip's inputs and outputs ----

void overlay(Declared &param, const Declared &chips) {
    if (chips.presence != ops::IGNORE)
        param.presence = chips.presence;
    if (chips.value_need != ops::IGNORE)
        param.value_need = chips.value_need;
    if (chips.initial.kind != TK_KIND_OPAQUE)
        param.initial = chips.initial;
    if (!chips.dtypes.empty())
        std::tie(param.dtypes, param.dtypes_cross) = std::tie(chips.dtypes, chips.dtypes_cross);
    if (!chips.formats.empty())
        std::tie(param.formats, param.formats_cross) = std::tie(chips.formats, chips.formats_cross);
}

// Only the chip that the module was built for may add to the OpDef's own.
void overlay(Params &params, const Params &config, bool may_add) {
    for (auto side : {&Params::inputs, &Params::outputs}) {
        std::list<ops::OpParamDef> &own = params.*side;
        for (const ops::OpParamDef &chips : config.*side) {
            auto same = std::find_if(own.begin(), own.end(), [&](const auto &param) {
                return param.declared.name == chips.declared.name;
            });
            if (same != own.end())
                overlay(same->declared, chips.declared);
            else if (may_add)
                own.push_back(chips);
        }
    }
}

std::vector<Declared> inputs_then_outputs(const Params &params) {
    std::vector<Declared> all;
    for (const auto *side : {&params.inputs, &params.outputs})
        for (const ops::OpParamDef &param : *side)
            all.push_back(param.declared);
    return all;
}

// ---- Signatures ----

// Calls `visit(list, crosses)` for the dtypes and the formats of each.
template <typename Visit>
void each_list(std::vector<Declared> &params, Visit visit) {
    for (Declared &param : params) {
        visit(param.dtypes, param.dtypes_cross);
        visit(param.formats, param.formats_cross);
    }
}

bool is_known(ge::DataType dtype) {
    return dtype <= ge::DT_FLOAT4_E1M2;
}

bool is_known(ge::Format format) {
    return format < ge::FORMAT_END;
}

// Shipped OpDefs have columns of unequal lengths, for chips that they are never built for. A column unlike
// the first crosses with the others instead. Signatures with a dtype that tilekey lacks are dropped.
void settle_columns(std::vector<Declared> &params) {
    std::vector<bool> row_is_known;
    each_list(params, [&](auto &list, bool &crosses) {
        if (!crosses && row_is_known.empty())
            row_is_known.assign(list.size(), true);
        crosses |= list.size() != row_is_known.size();
        for (size_t row = 0; !crosses && row < list.size(); row++)
            row_is_known[row] = row_is_known[row] && is_known(list[row]);
    });
    each_list(params, [&](auto &list, bool crosses) {
        size_t kept = 0;
        for (size_t row = 0; row < list.size(); row++)
            if (crosses ? is_known(list[row]) && !std::count(list.begin(), list.begin() + kept, list[row])
                        : row_is_known[row])
                list[kept++] = list[row];
        list.resize(kept);
    });
}

template <typename To, typename From>
const To *keep_as(const std::vector<From> &list, Keeper &keeper) {
    std::vector<To> converted(list.size());
    std::transform(list.begin(), list.end(), converted.begin(),
                   [](From item) { return static_cast<To>(item); });
    return keeper.keep(converted);
}

// Only their names and lists.
std::vector<tk_operand> operands_of(std::vector<Declared> params, Keeper &keeper) {
    settle_columns(params);
    std::vector<tk_operand> operands;
    for (const Declared &param : params) {
        tk_operand &operand = operands.emplace_back();
        operand.name = keeper.keep(param.name);
        if (param.dtypes_cross) {
            for (ge::DataType dtype : param.dtypes)
                operand.dtype_set |= TK_DTYPE_BIT(dtype);
        } else {
            operand.dtypes = keep_as<tk_dtype>(param.dtypes, keeper);
            operand.dtype_count = param.dtypes.size();
        }
        (param.formats_cross ? operand.format_list : operand.formats) =
            keep_as<tk_format>(param.formats, keeper);
        (param.formats_cross ? operand.format_list_count : operand.format_count) = param.formats.size();
    }
    return operands;
}

// ---- Roles ----

unsigned follow_bits(ops::FollowType follow) {
    switch (follow) {
    case ops::FollowType::DTYPE: return TK_FOLLOW_DTYPE;
    case ops::FollowType::FORMAT: return TK_FOLLOW_FORMAT;
    case ops::FollowType::SHAPE: return TK_FOLLOW_SHAPE;
    default: return 0;
    }
}

void set_roles(std::vector<tk_operand> &operands, const std::vector<Declared> &params, size_t input_count,
               HostOperator &host) {
    const std::vector<int32_t> &dependent = host.functions.value_dependent_inputs;
    for (size_t i = 0; i < params.size(); i++) {
        const Declared &param = params[i];
        tk_operand &operand = operands[i];
        operand.summary = param.comment.empty() ? nullptr : host.keeper.keep(param.comment);
        operand.presence = param.presence == ops::DYNAMIC                                      ? TK_DYNAMIC
                           : param.presence == ops::OPTIONAL || param.presence == ops::VIRTUAL ? TK_OPTIONAL
                                                                                               : TK_REQUIRED;
        for (size_t earlier = 0; earlier < std::min(i, input_count); earlier++) {
            if (params[earlier].name == param.followed && operands[earlier].presence != TK_OPTIONAL) {
                operand.like = operands[earlier].name;
                operand.follow = follow_bits(param.follow);
                // An input that follows in everything still has a shape of its own.
                if (i < input_count && operand.follow == 0)
                    operand.follow = TK_FOLLOW_DTYPE | TK_FOLLOW_FORMAT;
            }
        }
        if (i < input_count)
            operand.value_dependent =
                param.value_need != ops::IGNORE || std::count(dependent.begin(), dependent.end(), i);
        else
            operand.initial = param.initial;
    }
}

// ---- Attributes ----

tk_attr_desc attr_of(const ops::OpAttrDef &def, Keeper &keeper) {
    const auto &declared = def.declared;
    tk_attr_desc desc{};
    desc.required = declared.required;
    desc.summary = declared.comment.empty() ? nullptr : keeper.keep(declared.comment);
    tk_attr &attr = desc.attr = declared.scalar;
    attr.name = keeper.keep(declared.name);

    std::vector<tk_int_list> lists;
    for (const std::vector<int64_t> &list : declared.lists)
        lists.push_back({keeper.keep(list), list.size()});
    switch (attr.kind) {
    case TK_ATTR_STRING: attr.string = keeper.keep(declared.text); break;
    case TK_ATTR_LIST_INT: attr.integers = lists[0].items, attr.count = lists[0].count; break;
    case TK_ATTR_LIST_FLOAT:
        attr.reals = keeper.keep(declared.reals), attr.count = declared.reals.size();
        break;
    case TK_ATTR_LIST_BOOL:
        attr.booleans = keeper.keep(declared.booleans), attr.count = declared.booleans.size();
        break;
    case TK_ATTR_LIST_LIST_INT: attr.lists = keeper.keep(lists), attr.count = lists.size(); break;
    default: break;
    }
    return desc;
}

std::vector<tk_attr_desc> attrs_of(const ops::OpDef &def, HostOperator &host) {
    std::vector<tk_attr_desc> attrs;
    for (const ops::OpAttrDef &attr : def.declared.attrs)
        attrs.push_back(attr_of(attr, host.keeper));
    for (const ops::OpAttrDef &attr : host.functions.private_attrs)
        if (std::none_of(attrs.begin(), attrs.end(),
                         [&](const auto &own) { return attr.declared.name == own.attr.name; }))
            attrs.push_back(attr_of(attr, host.keeper));
    return attrs;
}

} // namespace

void describe_prototype(const ops::OpDef &def, const char *config, HostOperator &host) {
    Keeper &keeper = host.keeper;
    const auto &configs = def.declared.ai_core.configs;

    Params chosen = def.declared.params;
    for (const auto &[chip, params] : configs)
        if (config && strcasecmp(chip.c_str(), config) == 0)
            overlay(chosen, params, true);
    std::vector<Declared> all = inputs_then_outputs(chosen);
    std::vector<tk_operand> operands = operands_of(all, keeper);
    set_roles(operands, all, chosen.inputs.size(), host);

    // Each chip starts from the OpDef's own lists, and from none for what the chosen one added.
    Params usual = def.declared.params;
    for (const ops::OpParamDef &param : chosen.inputs)
        usual.Input(param.declared.name.c_str());
    for (const ops::OpParamDef &param : chosen.outputs)
        usual.Output(param.declared.name.c_str());
    std::vector<tk_platform_signatures> platforms;
    for (const auto &[chip, params] : configs) {
        Params chips = usual;
        overlay(chips, params, false);
        platforms.push_back({keeper.keep(chip), keeper.keep(operands_of(inputs_then_outputs(chips), keeper)),
                             operands.size()});
    }
    std::vector<size_t> optional_values;
    for (size_t i = 0; i < chosen.inputs.size(); i++)
        if (operands[i].value_dependent && all[i].value_need != ops::REQUIRED)
            optional_values.push_back(i);
    std::vector<tk_attr_desc> attrs = attrs_of(def, host);

    tk_op_desc &desc = host.prototype = TK_OP_DESC_INIT;
    desc.name = keeper.keep(def.declared.type);
    desc.summary = def.declared.brief.empty() ? nullptr : keeper.keep(def.declared.brief);
    desc.inputs = keeper.keep(operands);
    desc.input_count = chosen.inputs.size();
    desc.outputs = desc.inputs + desc.input_count;
    desc.output_count = chosen.outputs.size();
    desc.optional_values = keeper.keep(optional_values);
    desc.optional_value_count = optional_values.size();
    desc.attrs = keeper.keep(attrs);
    desc.attr_count = attrs.size();
    desc.platforms = keeper.keep(platforms);
    desc.platform_count = platforms.size();
}

} // namespace tilekey
