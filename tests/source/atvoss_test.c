#include "sources.h"

/* Its size tells the counts: 100 for each input, and 1 for each that is broadcast as it is copied. */
#define SCHEDULER                                                                                                   \
    "template <class BrcDag> struct Data { char a[BrcDag::InputSize][100], b[BrcDag::CopyBrcSize], "                \
    "c[BrcDag::VecBrcSize]; };\n"                                                                                   \
    "template <int mode, class BrcDag> struct BroadcastSch {\n"                                                     \
    "  void Process() { GET_TILING_DATA_WITH_STRUCT(Data<BrcDag>, data, tiling); } };\n"                            \
    "namespace ns { template <class T, class U = float> struct Pair {\n"                                            \
    "  using A = Bind<Vec::CopyInBrc<T>, Placeholder::In0<T>>;\n"                                                   \
    "  using B = Ops::Base::Bind<Vec::CopyIn<T>, Placeholder::In1<T, Placeholder::ScalarAttr<true>>>;\n"            \
    "  using One = struct Constant { static constexpr U value = 1; };\n"                                            \
    "  using Sum = Bind<Vec::Add<U>, Bind<Vec::Adds<U>, A, One>, Bind<Vec::Muls<U>, B, Placeholder::Var<U, 0>>>;\n" \
    "  using Unused = Bind<Vec::CopyInBrc<T>, Placeholder::In2<T>>;\n"                                              \
    "  using Out = Bind<Vec::CopyOut<T>, Placeholder::Out0<T>, Bind<Vec::Mul<U>, Sum, Sum>>;\n"                     \
    "  using OpDag = DAGSch<Elems<Out>, void, MemOptCfg<MemLevel::LEVEL_2>>;\n"                                     \
    "  using Three = DAGSch<Elems<Out, Unused>>;\n"                                                                 \
    "  using Twice = DAGSch<Elems<Out, Bind<Vec::CopyIn<U>, Placeholder::In0<U>>>>;\n"                              \
    "  using Chosen = DAGSch<Elems<std::conditional_t<sizeof(T) == 2, A, B>>>;\n"                                   \
    "  using Spread = DAGSch<Elems<Bind<Vec::Brc<T>, B>>>; }; }\n"

#define USE(graph) "{ using OpDag = " graph "; BroadcastSch<mode, OpDag> sch; }\n"
#define KERNEL(uses) SCHEDULER "template <int mode> __global__ void op() {\n" uses "}\n"

static const struct {
    const char *text;
    size_t size;
    const char *cause;
} kernels[] = {
    {KERNEL(USE("ns::Pair<DTYPE_X>::OpDag")), 201, NULL},
    {KERNEL("BroadcastSch<mode, typename ns::Pair<half, int>::Three> sch;"), 302, NULL},
    {KERNEL(USE("ns::Pair<half>::OpDag") USE("ns::Pair<float>::OpDag")), 201, NULL},
    {KERNEL(USE("ns::Pair<half>::OpDag") USE("ns::Pair<half>::Three")), 0, "graphs differ in size"},
    {KERNEL(USE("ns::Pair<half>::Twice")), 0, "only a compiler can work out the graph at 'Placeholder'"},
    {KERNEL(USE("ns::Pair<half>::Chosen")), 0, "only a compiler can work out the graph at 'std'"},
    {KERNEL(USE("ns::Pair<half>::Spread")), 0, "only a compiler can work out the graph at 'Bind'"},
    {KERNEL(USE("Missing<half>::OpDag") USE("ns::Pair<half>::OpDag")), 0, "the graph at 'Missing'"},
    {KERNEL(""), 0, "only a compiler"},
};

TEST_EACH(a_graph_sizes_the_schedulers_struct_or_says_why_not, TK_COUNT_OF(kernels)) {
    tk_source *source = parse(kernels[_i].text, NULL);
    const tk_struct *layout;
    tk_error error = {0};
    tk_source_find_struct(source, "Data<BrcDag>", &layout, &error);
    ASSERT_CONTAINS(error.message, kernels[_i].cause ? kernels[_i].cause : "");
    ck_assert_uint_eq(layout ? tk_struct_size(layout) : 0, kernels[_i].size);
    tk_source_free(source);
}
