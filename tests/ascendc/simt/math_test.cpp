// The values of the SIMT math library. The decimal figures are SciPy's.
#include "../kernel/rig.hpp"

#include <random>

#define EXPECT_NEAR(got, want) ck_assert_double_eq_tol(got, want, 2e-7 * std::fabs(double(want)) + 1e-45)

TEST(division_by_a_prepared_divisor_is_exact) {
    std::mt19937_64 random(1);
    auto try_one = [&](auto zero) {
        using T = decltype(zero);
        constexpr int width = sizeof(T) * 8;
        T dividend = T(random()) >> (1 + random() % (width - 1)), magic, shift;
        T divisor = max(T(random()) >> (1 + random() % (width - 1)), T{1});
        GetUintDivMagicAndShift(magic, shift, divisor);
        ck_assert(Simt::UintDiv(dividend, magic, shift) == dividend / divisor);
    };
    for (int i = 0; i < 2000; i++) {
        try_one(uint32_t{});
        try_one(uint64_t{});
    }
}

TEST(a_narrow_float_may_be_volatile) {
    static_assert(std::is_trivial_v<bfloat16_t>);
    volatile bfloat16_t cells[2];
    cells[0] = 1.5F;
    cells[1] = cells[0];
    bfloat16_t copy = cells[1];
    cells[0] = copy * 2;
    ck_assert(copy == 1.5F && cells[0] == 3.0F);
}

TEST(integer_functions) {
    ck_assert(__mulhi(-2, INT32_MAX) == -1 && __umulhi(1U << 31, 6) == 3 && Simt::MulHi(1 << 30, 8) == 2);
    ck_assert(__mul64hi(INT64_MIN, 4) == -2 && __umul64hi(UINT64_MAX, UINT64_MAX) == UINT64_MAX - 1);
    ck_assert(__mul_i32toi64(-65536, 65536) == -(1LL << 32) && __mul_i32toi64(~0U, 2U) == 0x1FFFFFFFE);
    ck_assert(__mul24(0x7FFFFFFF, 3) == -3 && __umul24(0x1000002, 5) == 10);
    ck_assert(__hadd(-3, 0) == -2 && __rhadd(INT32_MAX, INT32_MAX - 1) == INT32_MAX);
    ck_assert(__uhadd(~0U, 1) == 1U << 31 && __urhadd(1, 2) == 2 && __sad(-2, 3, 1) == 6 &&
              __usad(2, 9, 1) == 8);
    ck_assert(__popc(-1) == 32 && __clz(1) == 31 && __clz(0L) == 64 && __clz(-1) == 0);
    ck_assert(__ffs(0) == 0 && __ffs(12) == 3 && __brev(0x80000013U) == 0xC8000001 &&
              __brev(2UL) == 1UL << 62);
    ck_assert(clz(1U) == 63 && bcnt1(7U) == 3);
    ck_assert(__byte_perm(0x33221100, 0x77665544, 0x0572) == 0x00557722);
}

TEST(functions_that_c_lacks) {
    EXPECT_NEAR(erfinvf(1e-06F), 8.86226923e-07);
    EXPECT_NEAR(erfinvf(-0.3F), -0.272462726);
    EXPECT_NEAR(erfinvf(0.9999F), 2.75103544);
    EXPECT_NEAR(erfcinvf(1e-30F), 8.14861622);
    EXPECT_NEAR(erfcinvf(0.5F), 0.476936276);
    EXPECT_NEAR(erfcinvf(1.2F), -0.179143498);
    EXPECT_NEAR(erfcinvf(1.9F), -1.16308707);
    EXPECT_NEAR(erfcxf(-2.0F), 108.940904);
    EXPECT_NEAR(erfcxf(3.0F), 0.179001151);
    EXPECT_NEAR(erfcxf(26.0F), 0.0216835849);
    EXPECT_NEAR(normcdff(-5.0F), 2.86651572e-07);
    EXPECT_NEAR(normcdfinvf(0.975F), 1.95996439);
    EXPECT_NEAR(cyl_bessel_i0f(-2.5F), 3.28983914);
    EXPECT_NEAR(cyl_bessel_i0f(80.0F), 2.4751784e+33);
    EXPECT_NEAR(cyl_bessel_i1f(-2.5F), -2.51671625);
    EXPECT_NEAR(sinpif(-2.75F), -0.707106781);
    EXPECT_NEAR(tanpif(1.125F), 0.414213562);
    ck_assert(sinpif(3) == 0 && cospif(1.5F) == 0 && cospif(16777215.0F) == -1 && isinf(tanpif(0.5F)));
    ck_assert(erfinvf(-1) == -INFINITY && isnan(erfinvf(1.5F)) && erfinvf(0) == 0 &&
              erfcinvf(2) == -INFINITY);
    ck_assert(normcdfinvf(0) == -INFINITY && isinf(cyl_bessel_i0f(200)) && isnan(cyl_bessel_i1f(NAN)));
    ck_assert(norm3df(2, 3, 6) == 7 && rnorm4df(1, 1, 1, 1) == 0.5F && isinf(norm3df(NAN, INFINITY, 0)));
    ck_assert(rsqrtf(16) == 0.25F && rcbrtf(-8) == -0.5F && rhypotf(0, 4) == 0.25F);
    ck_assert(__saturatef(NAN) == 0 && __saturatef(7) == 1 && __saturatef(0.5F) == 0.5F);
}

TEST(the_names_of_simt_reach_the_right_functions) {
    const float x = 0.625F;
    const double pairs[][2] = {
        {Simt::Sin(x), 0.5850973},    {Simt::Cos(x), 0.8109631},   {Simt::Tan(x), 0.7214844},
        {Simt::Sinh(x), 0.6664923},   {Simt::Cosh(x), 1.201754},   {Simt::Tanh(x), 0.5545997},
        {Simt::Asin(x), 0.6751315},   {Simt::Acos(x), 0.8956648},  {Simt::Atan(x), 0.5585993},
        {Simt::Asinh(x), 0.5901437},  {Simt::Atanh(x), 0.7331685}, {Simt::Exp(x), 1.868246},
        {Simt::Exp2(x), 1.542211},    {Simt::Exp10(x), 4.216965},  {Simt::Expm1(x), 0.868246},
        {Simt::Log(x), -0.4700036},   {Simt::Log2(x), -0.6780719}, {Simt::Log10(x), -0.20412},
        {Simt::Log1p(x), 0.4855078},  {Simt::Sqrt(x), 0.7905694},  {Simt::Cbrt(x), 0.854988},
        {Simt::Erf(x), 0.6232409},    {Simt::Erfc(x), 0.3767591},  {Simt::Tgamma(x), 1.434519},
        {Simt::Lgamma(x), 0.3608295}, {Simt::J0(x), 0.9047022},    {Simt::J1(x), 0.2974876},
        {Simt::Y0(x), -0.277547},     {Simt::Y1(x), -1.21715}};
    for (const auto &pair : pairs)
        ck_assert_double_eq_tol(pair[0], pair[1], 2e-6);
    float sine, cosine;
    int exponent;
    Simt::Sincospi(0.5F, sine, cosine);
    ck_assert(sine == 1 && cosine == 0 && Simt::Frexp(12.0F, exponent) == 0.75F && exponent == 4);
    ck_assert(Simt::Round(2.5F) == 3 && Simt::Rint(half(2.5)) == 2 && Simt::Floor(bfloat16_t(-1.5F)) == -2);
    ck_assert(Simt::Ceil(1.5F) == 2 && Simt::Trunc(-1.5F) == -1 && Simt::Abs(-3) == 3 &&
              Simt::Ilogb(9.0F) == 3);
    ck_assert(Simt::Mod(7.0F, 4.0F) == 3 && Simt::Remainder(7.0F, 4.0F) == -1 && Simt::Pow(2.0F, 5.0F) == 32);
    ck_assert(Simt::Max(NAN, 2.0F) == 2 && Simt::Min(2.0F, NAN) == 2 && signbit(Simt::Min(0.0F, -0.0F)));
    ck_assert(Simt::IsNan(ASCRT_NAN_FP16) && Simt::IsInf(ASCRT_INF_BF16) && !Simt::IsFinite(ASCRT_NAN_F));
}

TEST(halves_and_their_pairs) {
    const half nan = ASCRT_NAN_FP16, one = 1;
    ck_assert(hexp2(half(3)) == 8 && hlog10(bfloat16_t(100)) == 2 && hrcp(half(4)) == 0.25 &&
              hrint(half(2.5)) == 2);
    ck_assert(hexp(one) == half(2.71875) && hsin(bfloat16_t(1)) == 0.83984375F && __habs(__hneg(one)) == 1);
    ck_assert(__hmax(nan, one) == 1 && __hisnan(__hmax_nan(nan, one)) && __hadd(half(2048), one) == 2048);
    ck_assert(!__hlt(nan, one) && __hltu(nan, one) && __hne(nan, nan) && __hge(one, one) &&
              !__hgtu(one, one));

    // The product lies halfway between two halves, and only the tiny addend breaks the tie.
    ck_assert(__hfma(half(683), half(3), ASCRT_MIN_DENORM_FP16) == 2050);
    ck_assert(__hfma(half(683), half(3), __hneg(ASCRT_MIN_DENORM_FP16)) == 2048);
    ck_assert(__hfma(bfloat16_t(37), bfloat16_t(7), bfloat16_t(-1e-30F)) == 258 &&
              __hfma_relu(one, -one, 0) == 0);

    const half2 a = make_half2(1, 4), b = make_half2(2, 3);
    ck_assert(__hltx2_mask(a, b) == 0xFFFF && !__hbltx2(a, b) && __hgtx2(a, b).y == 1 && h2sqrt(a).y == 2);
    ck_assert(__hmulx2(a, b).y == 12 && __hfmax2(a, b, a).x == 3 && __highs2half2(a, b).x == 4);
    ck_assert(__hcmadd(a, b, a).x == -9 && __hcmadd(a, b, a).y == 15 &&
              __low2float(__lowhigh2highlow(a)) == 4);
    ck_assert((make_float4(1, 2, 3, 4) * make_float4(5, 6, 7, 8)).w == 32 && sizeof(uchar4) == 4);
}

TEST(conversions_round_as_their_names_say) {
    Rig rig;
    rig.platform = "950";
    rig.passes([] {
        ck_assert(__float2int_rn(2.5F) == 2 && __float2int_rna(2.5F) == 3 && __float2int_rz(-2.9F) == -2);
        ck_assert(__half2ll_rd(-2.5) == -3 && __bfloat162uint_ru(2.25F) == 3 && __float2float_ru(1.25F) == 2);
        ck_assert(__float2int_rz(1e20F) == INT32_MAX && __float2uint_rn(-4) == 0 && __float2ull_rn(NAN) == 0);
        ck_assert(__half2half_rn(3.5) == 4 && __bfloat162bfloat16_rz(-1.5F) == -1 &&
                  __half2float(0.5) == 0.5F);

        ck_assert(__float2half(2049) == 2048 && __float2half_rna(2049) == 2050 &&
                  __float2half_ro(2048.5F) == 2050);
        ck_assert(__float2half_rd(-2049) == -2050 && __float2half_ru(-2049) == -2048 &&
                  __int2half_rz(4099) == 4096);
        ck_assert(__float2bfloat16(257) == 256 && __half2bfloat16_ru(257) == 258 &&
                  __uint2bfloat16_rna(257) == 258);
        ck_assert(__int2float_ru((1 << 24) + 1) == 0x1.000002p24F &&
                  __ull2float_rz(UINT64_MAX) == 0x1.FFFFFEp63F);
        ck_assert(__ll2float_rd(-(1LL << 60) - 1) == -0x1.000002p60F && __floats2half2_rn(1, 2051).y == 2052);
        ck_assert((Simt::Cast<int32_t, float, RoundMode::CAST_EVEN>(3.5F) == 4));
        ck_assert(__hif822float2(__float22hif82_rna({1.0625F, -3})).x == 1.125F &&
                  __float_as_int(-0.0F) == INT32_MIN);

        // A call's own choice to clamp counts only once the control register allows it.
        ck_assert(isinf(__float2half_rn_sat(1e6F)));
        SetCtrlSpr<60, 60>(0);
        ck_assert(__float2half_rn_sat(1e6F) == 65504 && __float2half_rn_sat(NAN) == 0 &&
                  isinf(__float2half_rn(1e6F)));
    });
}
