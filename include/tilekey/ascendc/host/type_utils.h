// The sizes and names of dtypes, and the parts of a format.
#ifndef TILEKEY_ASCENDC_HOST_TYPE_UTILS_H
#define TILEKEY_ASCENDC_HOST_TYPE_UTILS_H

#include <tilekey/ascendc/host/ascend_string.h>
#include <tilekey/ascendc/host/status.h>
#include <tilekey/ascendc/types.h>

namespace ge {

constexpr int32_t kDataTypeSizeBitOffset = 1000;
constexpr uint32_t kBitNumOfOneByte = 8;

// Bytes, or for a packed dtype kDataTypeSizeBitOffset more than its bits. Both give -1 if there is no size.
int GetSizeByDataType(DataType dtype);
int64_t GetSizeInBytes(int64_t count, DataType dtype);

// The low byte of a format says which it is. Two bytes of groups follow, and four bits of log2(C0) + 1.
constexpr int32_t GetPrimaryFormat(int32_t format) {
    return format & 0xFF;
}
constexpr int32_t GetSubFormat(int32_t format) {
    return format >> 8 & 0xFFFF;
}
constexpr int32_t GetC0Format(int32_t format) {
    return format >> 24 & 0xF;
}
constexpr bool HasSubFormat(int32_t format) {
    return GetSubFormat(format) != 0;
}
constexpr bool HasC0Format(int32_t format) {
    return GetC0Format(format) != 0;
}
constexpr int64_t GetC0Value(int32_t format) {
    return HasC0Format(format) ? 1 << (GetC0Format(format) - 1) : -1;
}
constexpr int32_t GetFormatFromSub(int32_t primary, int32_t sub) {
    return GetPrimaryFormat(primary) | (sub & 0xFFFF) << 8;
}
constexpr int32_t GetFormatFromC0(int32_t format, int32_t c0_format) {
    return (format & 0xFFFFFF) | (c0_format & 0xF) << 24;
}
constexpr int32_t GetFormatFromSubAndC0(int32_t primary, int32_t sub, int32_t c0_format) {
    return GetFormatFromC0(GetFormatFromSub(primary, sub), c0_format);
}

const char *GetFormatName(Format format);

// Dtypes are named as "DT_FLOAT16", and formats as "NCHW".
class TypeUtils {
public:
    static std::string DataTypeToSerialString(DataType dtype);
    static std::string FormatToSerialString(Format format);
    static AscendString DataTypeToAscendString(DataType dtype);
    static AscendString FormatToAscendString(Format format);

    // An unknown name gives DT_UNDEFINED or FORMAT_RESERVED.
    static DataType SerialStringToDataType(const std::string &name);
    static Format SerialStringToFormat(const std::string &name);
    static DataType AscendStringToDataType(const AscendString &name);
    static Format AscendStringToFormat(const AscendString &name);
    static Format DataFormatToFormat(const std::string &name) { return SerialStringToFormat(name); }

    static bool GetDataTypeLength(DataType dtype, uint32_t &length);
};

} // namespace ge

#endif
