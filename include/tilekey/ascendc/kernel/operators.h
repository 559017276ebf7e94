// C++'s operators on whole tensors. `a + b` is computed when it is assigned to one.
#ifndef TILEKEY_ASCENDC_KERNEL_OPERATORS_H
#define TILEKEY_ASCENDC_KERNEL_OPERATORS_H

#include <tilekey/ascendc/kernel/select.h>

namespace tilekey {

template <typename Source>
struct Expression {
    tk_vector_op op;
    const AscendC::LocalTensor<Source> &a, &b;
    AscendC::CMPMODE relation{};

    template <typename T>
    TK_CALL void store(const AscendC::LocalTensor<T> &dst) const {
        compute(op, {&dst.view(), &a.view(), &b.view(), {}, unsigned(relation)},
                op == TK_VECTOR_COMPARE ? a.GetSize() : dst.GetSize());
    }
};

} // namespace tilekey

namespace AscendC {

#define TK_OPERATOR(symbol, op, ...)                                                                         \
    template <typename T>                                                                                    \
    tilekey::Expression<T> operator symbol(const LocalTensor<T> &a, const LocalTensor<T> &b) {               \
        return {op, a, b, __VA_ARGS__};                                                                      \
    }

TK_OPERATOR(+, TK_VECTOR_ADD, )
TK_OPERATOR(-, TK_VECTOR_SUB, )
TK_OPERATOR(*, TK_VECTOR_MUL, )
TK_OPERATOR(/, TK_VECTOR_DIV, )
TK_OPERATOR(&, TK_VECTOR_BIT_AND, )
TK_OPERATOR(|, TK_VECTOR_BIT_OR, )
TK_OPERATOR(<, TK_VECTOR_COMPARE, CMPMODE::LT)
TK_OPERATOR(>, TK_VECTOR_COMPARE, CMPMODE::GT)
TK_OPERATOR(==, TK_VECTOR_COMPARE, CMPMODE::EQ)
TK_OPERATOR(<=, TK_VECTOR_COMPARE, CMPMODE::LE)
TK_OPERATOR(>=, TK_VECTOR_COMPARE, CMPMODE::GE)
TK_OPERATOR(!=, TK_VECTOR_COMPARE, CMPMODE::NE)
#undef TK_OPERATOR

} // namespace AscendC

#endif
