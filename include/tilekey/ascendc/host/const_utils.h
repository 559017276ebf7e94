// opbase's readers of value-dependent inputs. Each logs why it fails.
#ifndef TILEKEY_ASCENDC_HOST_CONST_UTILS_H
#define TILEKEY_ASCENDC_HOST_CONST_UTILS_H

#include <tilekey/ascendc/host/node.h>

namespace tilekey {

bool has_data(const gert::Tensor *tensor);

// The elements of a tensor of 32- or 64-bit integers. One whose shape is unknown has `at_least`.
bool read_integers(const gert::Tensor *tensor, std::vector<int64_t> &values, int64_t at_least = 0);

} // namespace tilekey

namespace Ops::Base {

using namespace ge; // operators count on it

template <typename Stored, typename T>
bool GetValueToInteger(const gert::Tensor *tensor, T &value) {
    if (!tilekey::has_data(tensor) || tensor->GetSize() == 0)
        return false;
    value = static_cast<T>(*tensor->GetData<Stored>());
    return true;
}

template <typename Stored>
bool GetValueToShape(const gert::Tensor *tensor, gert::Shape &shape) {
    if (!tilekey::has_data(tensor))
        return false;
    shape.SetScalar();
    for (int64_t i = 0; i < tensor->GetShapeSize(); i++)
        shape.AppendDim(tensor->GetData<Stored>()[i]);
    return true;
}

template <typename Context, typename T>
bool GetConstInt(const Context *context, int64_t index, T &value) {
    std::vector<int64_t> values;
    if (!context || !tilekey::read_integers(context->GetInputTensor(index), values, 1) || values.empty())
        return false;
    value = static_cast<T>(values[0]);
    return true;
}

template <typename Context>
bool GetConstIntToShape(const Context *context, int64_t index, gert::Shape &shape) {
    std::vector<int64_t> values;
    if (!context || !tilekey::read_integers(context->GetInputTensor(index), values))
        return false;
    shape.SetScalar();
    for (int64_t value : values)
        shape.AppendDim(value);
    return true;
}

} // namespace Ops::Base

#endif
