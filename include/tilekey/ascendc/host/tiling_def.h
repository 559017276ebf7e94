// BEGIN_TILING_DATA_DEF: a class with a getter and a setter for each field, over bytes laid out as
// TK_STRUCT_TILING_DEF describes. Each field finds its offset as the object is constructed.
#ifndef TILEKEY_ASCENDC_HOST_TILING_DEF_H
#define TILEKEY_ASCENDC_HOST_TILING_DEF_H

#include <memory>
#include <type_traits>
#include <vector>

#include <tilekey/layout.h>

namespace tilekey {

template <typename T>
constexpr tk_field_type field_type() {
    if (std::is_same_v<T, bool>)
        return TK_FIELD_BOOL;
    if (std::is_same_v<T, char>)
        return TK_FIELD_CHAR;
    if (std::is_floating_point_v<T>)
        return sizeof(T) == 4 ? TK_FIELD_FLOAT : TK_FIELD_DOUBLE;
    constexpr bool is_signed = std::is_signed_v<T>;
    switch (sizeof(T)) {
    case 1: return is_signed ? TK_FIELD_INT8 : TK_FIELD_UINT8;
    case 2: return is_signed ? TK_FIELD_INT16 : TK_FIELD_UINT16;
    case 4: return is_signed ? TK_FIELD_INT32 : TK_FIELD_UINT32;
    default: return is_signed ? TK_FIELD_INT64 : TK_FIELD_UINT64;
    }
}

} // namespace tilekey

namespace optiling {

// A copy shares its bytes with the original.
class TilingDef {
public:
    const char *GetTilingClassName() const { return tk_name_; }
    size_t GetDataSize() const { return tk_size_; }

    // Does nothing after SetDataPtr, since the setters then write in place.
    void SaveToBuffer(void *buffer, size_t capacity);
    // From now on the setters write into `buffer`. What they wrote before is not copied.
    void SetDataPtr(void *buffer);

    struct Field {
        tk_field field;
        ptrdiff_t member; // of a nested struct: how far its object lies from this one
    };
    const std::vector<Field> &tk_fields() const { return tk_fields_; }
    const TilingDef &tk_nested(const Field &field) const;

protected:
    explicit TilingDef(const char *name);

    // Each returns the field's offset.
    size_t tk_add(const char *name, tk_field_type type, size_t size);
    size_t tk_add_array(const char *name, tk_field_type type, size_t element_size, size_t count);
    size_t tk_add_struct(const char *name, const TilingDef &member);

    void tk_finish_with_own_bytes();
    void tk_finish(void *buffer);
    void tk_store(size_t offset, const void *bytes, size_t size);

    uint8_t *tk_bytes_ = nullptr;

private:
    size_t tk_place(tk_field field, size_t alignment, ptrdiff_t member);
    void tk_point_at(uint8_t *bytes);

    const char *tk_name_;
    size_t tk_size_ = 0;
    std::vector<Field> tk_fields_;
    std::shared_ptr<uint8_t[]> tk_own_bytes_;
};

} // namespace optiling

namespace tilekey {

// `name` is an operator's, or "Operator_KEY" for one key's struct.
bool add_tiling_class(const char *name, std::shared_ptr<optiling::TilingDef> (*make)());

// Spares each operator the instantiation of a shared_ptr for its own class.
std::shared_ptr<optiling::TilingDef> share(optiling::TilingDef *def, void (*destroy)(optiling::TilingDef *));

template <typename Def>
std::shared_ptr<optiling::TilingDef> make_tiling_def() {
    return share(new Def, [](optiling::TilingDef *def) { delete static_cast<Def *>(def); });
}

} // namespace tilekey

#define BEGIN_TILING_DATA_DEF(name)                                                                          \
    class name : public ::optiling::TilingDef {                                                              \
    public:                                                                                                  \
        name() : ::optiling::TilingDef(#name) { tk_finish_with_own_bytes(); }                                \
        explicit name(void *buffer) : ::optiling::TilingDef(#name) { tk_finish(buffer); }

// A getter gives what was last set, even if SetDataPtr has left those bytes behind.
#define TILING_DATA_FIELD_DEF(type, name)                                                                    \
public:                                                                                                      \
    type get_##name() const {                                                                                \
        return name##_;                                                                                      \
    }                                                                                                        \
    void set_##name(type tk_value) {                                                                         \
        tk_store(name##_offset_, &(name##_ = tk_value), sizeof(type));                                       \
    }                                                                                                        \
                                                                                                             \
private:                                                                                                     \
    type name##_{};                                                                                          \
    size_t name##_offset_ = tk_add(#name, ::tilekey::field_type<type>(), sizeof(type));

#define TILING_DATA_FIELD_DEF_ARR(type, count, name)                                                         \
public:                                                                                                      \
    type *get_##name() const {                                                                               \
        return reinterpret_cast<type *>(tk_bytes_ + name##_offset_);                                         \
    }                                                                                                        \
    void set_##name(const type *tk_values) {                                                                 \
        tk_store(name##_offset_, tk_values, (count) * sizeof(type));                                         \
    }                                                                                                        \
                                                                                                             \
private:                                                                                                     \
    size_t name##_offset_ = tk_add_array(#name, ::tilekey::field_type<type>(), sizeof(type), count);

#define TILING_DATA_FIELD_DEF_STRUCT(type, name)                                                             \
public:                                                                                                      \
    type name{nullptr};                                                                                      \
                                                                                                             \
private:                                                                                                     \
    size_t name##_offset_ = tk_add_struct(#name, name);

// clang-format off
#define END_TILING_DATA_DEF };
// clang-format on

#define REGISTER_TILING_DATA_CLASS(op, def)                                                                  \
    [[maybe_unused]] static bool tk_class_of_##op##def =                                                     \
        ::tilekey::add_tiling_class(#op, ::tilekey::make_tiling_def<def>);

#endif
