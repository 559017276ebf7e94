// REG_OP declares an operator to a graph's compiler, and some hosts include the header that holds theirs. The
// OpDef says the same to tilekey, so the declaration is passed over.
#ifndef TILEKEY_ASCENDC_HOST_GRAPH_PROTO_H
#define TILEKEY_ASCENDC_HOST_GRAPH_PROTO_H

#include <tilekey/ascendc/host.h>

namespace tilekey {

struct GraphProto {
    constexpr GraphProto skip() const { return *this; }
};

} // namespace tilekey

#define REG_OP(type) [[maybe_unused]] constexpr auto TK_UNIQUE_NAME(tk_proto_) = ::tilekey::GraphProto()
#define INPUT(...) skip()
#define OPTIONAL_INPUT(...) skip()
#define DYNAMIC_INPUT(...) skip()
#define OUTPUT(...) skip()
#define DYNAMIC_OUTPUT(...) skip()
#define ATTR(...) skip()
#define REQUIRED_ATTR(...) skip()
#define DATATYPE(...) skip()
#define OP_END_FACTORY_REG(type) skip();

#endif
