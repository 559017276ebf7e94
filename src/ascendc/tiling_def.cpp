#include <tilekey/ascendc/host/tiling_def.h>

#include <cstring>

#include <tilekey/ascendc/host/log.h>

std::shared_ptr<optiling::TilingDef> tilekey::share(optiling::TilingDef *def,
                                                    void (*destroy)(optiling::TilingDef *)) {
    return {def, destroy};
}

namespace optiling {
namespace {

constexpr size_t STRUCT_ALIGNMENT = 8;

size_t round_up(size_t size, size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

tk_field field_of(const char *name, tk_field_type type, size_t size) {
    tk_field field{};
    field.name = name;
    field.type = type;
    field.size = size;
    return field;
}

} // namespace

TilingDef::TilingDef(const char *name) : tk_name_(name) {}

size_t TilingDef::tk_place(tk_field field, size_t alignment, ptrdiff_t member) {
    field.offset = round_up(tk_size_, alignment);
    tk_size_ = field.offset + field.size;
    tk_fields_.push_back({field, member});
    return field.offset;
}

size_t TilingDef::tk_add(const char *name, tk_field_type type, size_t size) {
    return tk_place(field_of(name, type, size), size, 0);
}

size_t TilingDef::tk_add_array(const char *name, tk_field_type type, size_t element_size, size_t count) {
    tk_field field = field_of(name, type, element_size * count);
    field.is_array = true;
    field.count = count;
    return tk_place(field, element_size, 0);
}

size_t TilingDef::tk_add_struct(const char *name, const TilingDef &member) {
    return tk_place(field_of(name, TK_FIELD_STRUCT, member.tk_size_), STRUCT_ALIGNMENT,
                    reinterpret_cast<const char *>(&member) - reinterpret_cast<const char *>(this));
}

const TilingDef &TilingDef::tk_nested(const Field &field) const {
    return *reinterpret_cast<const TilingDef *>(reinterpret_cast<const char *>(this) + field.member);
}

void TilingDef::tk_point_at(uint8_t *bytes) {
    tk_bytes_ = bytes;
    for (const Field &field : tk_fields_)
        if (field.field.type == TK_FIELD_STRUCT)
            const_cast<TilingDef &>(tk_nested(field)).SetDataPtr(bytes + field.field.offset);
}

void TilingDef::tk_finish(void *buffer) {
    tk_size_ = round_up(tk_size_, STRUCT_ALIGNMENT);
    if (buffer)
        SetDataPtr(buffer);
}

void TilingDef::tk_finish_with_own_bytes() {
    tk_finish(nullptr);
    tk_own_bytes_.reset(new uint8_t[tk_size_]());
    tk_point_at(tk_own_bytes_.get());
}

void TilingDef::tk_store(size_t offset, const void *bytes, size_t size) {
    std::memmove(tk_bytes_ + offset, bytes, size);
}

void TilingDef::SetDataPtr(void *buffer) {
    tk_point_at(static_cast<uint8_t *>(buffer));
    tk_own_bytes_.reset();
}

void TilingDef::SaveToBuffer(void *buffer, size_t capacity) {
    if (!tk_own_bytes_)
        return;
    if (buffer && tk_size_ <= capacity)
        std::memcpy(buffer, tk_bytes_, tk_size_);
    else
        tilekey::log_line(DLOG_ERROR, nullptr, 0, "",
                          "SaveToBuffer saved nothing: %s has %zu bytes, and the buffer %zu", tk_name_,
                          tk_size_, buffer ? capacity : 0);
}

} // namespace optiling
