#include <tilekey/ascendc/host/type_utils.h>

#include <iterator>

namespace ge {
namespace {

struct DtypeFacts {
    const char *name;
    DataType dtype;
    int size;
};

#define DTYPE_FACTS(name, number, size) {"DT_" #name, DT_##name, size},
#define FORMAT_NAME(name) #name,
constexpr DtypeFacts dtypes[] = {TK_VENDOR_DTYPES(DTYPE_FACTS)};
constexpr const char *format_names[] = {TK_VENDOR_FORMATS(FORMAT_NAME)};

DtypeFacts facts_of(DataType dtype) {
    for (const DtypeFacts &facts : dtypes)
        if (facts.dtype == dtype)
            return facts;
    return {"UNDEFINED", dtype, -1};
}

} // namespace

int GetSizeByDataType(DataType dtype) {
    return facts_of(dtype).size;
}

int64_t GetSizeInBytes(int64_t count, DataType dtype) {
    int size = GetSizeByDataType(dtype);
    bool is_packed = size > kDataTypeSizeBitOffset;
    int64_t total;
    if (count < 0 || size < 0 || MulOverflow(count, is_packed ? size - kDataTypeSizeBitOffset : size, total))
        return -1;
    return is_packed ? total / 8 + (total % 8 != 0) : total;
}

const char *GetFormatName(Format format) {
    auto primary = static_cast<size_t>(GetPrimaryFormat(format));
    return primary < std::size(format_names) ? format_names[primary] : "UNKNOWN";
}

std::string TypeUtils::DataTypeToSerialString(DataType dtype) {
    return facts_of(dtype).name;
}

std::string TypeUtils::FormatToSerialString(Format format) {
    std::string name = GetFormatName(format);
    return HasSubFormat(format) ? name + ":" + std::to_string(GetSubFormat(format)) : name;
}

AscendString TypeUtils::DataTypeToAscendString(DataType dtype) {
    return facts_of(dtype).name;
}

AscendString TypeUtils::FormatToAscendString(Format format) {
    return FormatToSerialString(format).c_str();
}

DataType TypeUtils::SerialStringToDataType(const std::string &name) {
    for (const DtypeFacts &facts : dtypes)
        if (name == facts.name)
            return facts.dtype;
    return DT_UNDEFINED;
}

Format TypeUtils::SerialStringToFormat(const std::string &name) {
    for (size_t i = 0; i < std::size(format_names); i++)
        if (name == format_names[i])
            return static_cast<Format>(i);
    return FORMAT_RESERVED;
}

DataType TypeUtils::AscendStringToDataType(const AscendString &name) {
    return SerialStringToDataType(name.GetString());
}

Format TypeUtils::AscendStringToFormat(const AscendString &name) {
    return SerialStringToFormat(name.GetString());
}

bool TypeUtils::GetDataTypeLength(DataType dtype, uint32_t &length) {
    int size = GetSizeByDataType(dtype);
    if (size > 0)
        length = size;
    return size > 0;
}

} // namespace ge
