// The string class of the vendor's interfaces.
#ifndef TILEKEY_ASCENDC_HOST_ASCEND_STRING_H
#define TILEKEY_ASCENDC_HOST_ASCEND_STRING_H

#include <string>

namespace ge {

class AscendString {
public:
    AscendString() = default;
    AscendString(const char *text) : text_(text ? text : "") {}
    AscendString(const char *text, size_t length) : text_(text, length) {}

    const char *GetString() const { return text_.c_str(); }
    size_t GetLength() const { return text_.size(); }
    size_t Find(const AscendString &part) const { return text_.find(part.text_); }
    size_t Hash() const { return std::hash<std::string>()(text_); }

    bool operator==(const AscendString &other) const { return text_ == other.text_; }
    bool operator!=(const AscendString &other) const { return text_ != other.text_; }
    bool operator<(const AscendString &other) const { return text_ < other.text_; }
    bool operator>(const AscendString &other) const { return text_ > other.text_; }
    bool operator<=(const AscendString &other) const { return text_ <= other.text_; }
    bool operator>=(const AscendString &other) const { return text_ >= other.text_; }

private:
    std::string text_;
};

} // namespace ge

template <>
struct std::hash<ge::AscendString> {
    size_t operator()(const ge::AscendString &text) const { return text.Hash(); }
};

#endif
