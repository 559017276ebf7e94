// The key that the vendor's host build computes. Unlike tk_template_encode it checks little, so that a wrong
// call gives the same wrong key as on the device: missing values are 0, and a wide one spills into its
// neighbour.
#include <tilekey/ascendc/host/template_key.h>

#include <algorithm>
#include <cinttypes>
#include <optional>

#include <tilekey/ascendc/host/log.h>

namespace tilekey {
namespace {

std::optional<uint64_t> index_of(const std::vector<uint64_t> &list, uint64_t value) {
    uint64_t passed = 0;
    size_t at = 1;
    if (list.size() > 1 && list[0] != ASCENDC_TPL_UI_LIST) {
        at++;
        for (uint64_t range = 0; range < list[1] && at + 1 < list.size(); range++, at += 2) {
            uint64_t first = list[at], last = list[at + 1];
            if (first <= value && value <= last)
                return passed + (value - first);
            passed += first <= last ? last - first + 1 : 0;
        }
    }
    for (; at < list.size() && list[0] != ASCENDC_TPL_UI_RANGE; at++, passed++)
        if (list[at] == value)
            return passed;
    return std::nullopt;
}

} // namespace

KeyParam::KeyParam(const char *param_name, unsigned bits, bool is_uint, std::initializer_list<KeyValue> list)
    : name(param_name), width(bits) {
    if (is_uint)
        for (KeyValue value : list)
            uint_list.push_back(value.bits);
}

KeyParams::KeyParams(std::initializer_list<KeyParam> list) : params(list) {}

KeyParams::~KeyParams() = default;

uint64_t KeyParams::encode(const char *file, int line, std::initializer_list<KeyValue> values) const {
    uint64_t key = 0;
    unsigned used = 0;
    for (size_t i = 0; i < std::min(params.size(), values.size()); i++) {
        const KeyParam &param = params[i];
        uint64_t value = values.begin()[i].bits;
        std::optional<uint64_t> field = param.uint_list.empty() ? value : index_of(param.uint_list, value);
        if (!field) {
            log_line(DLOG_ERROR, file, line, "",
                     "%s is %" PRIu64 ", which its ASCENDC_TPL_UINT_DECL does not list", param.name, value);
            return INVALID_TILING_KEY;
        }
        if (used + param.width > 64) {
            log_line(DLOG_ERROR, file, line, "", "the parameters up to %s take more than a key's 64 bits",
                     param.name);
            return INVALID_TILING_KEY;
        }
        key |= used < 64 ? *field << used : 0;
        used += param.width;
    }
    return key;
}

} // namespace tilekey
