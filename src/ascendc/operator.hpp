// An OpDef and what is registered for it, as the plain data that the library takes.
#ifndef TK_ASCENDC_OPERATOR_HPP
#define TK_ASCENDC_OPERATOR_HPP

#include "ascendc/bridge.h"
#include "ascendc/registries.hpp"

namespace tilekey {

// Keeps alive whatever a description points to.
class Keeper {
public:
    template <typename T>
    const T *keep(const std::vector<T> &items) {
        std::shared_ptr<T[]> copy(new T[items.size()]);
        std::copy(items.begin(), items.end(), copy.get());
        kept_.push_back(copy);
        return copy.get();
    }

    const char *keep(const std::string &text) {
        return keep(std::vector<char>(text.c_str(), text.c_str() + text.size() + 1));
    }

private:
    std::vector<std::shared_ptr<void>> kept_;
};

struct HostOperator : tk_host_operator {
    Implementation functions;
    Keeper keeper;
};

// `config` is as for tk_host_module's `open`.
void describe_prototype(const ops::OpDef &def, const char *config, HostOperator &host);
void describe_structs(const std::string &type, HostOperator &host);

} // namespace tilekey

#endif
