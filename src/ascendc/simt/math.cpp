#include <tilekey/ascendc/simt/math.h>

namespace tilekey::simt {

namespace {

// Newton's method on the logarithm of erfc, which is concave, comes down on the root from above.
double erfc_root(double y) {
    double x = std::sqrt(-std::log(y));
    for (int i = 0; i < 8; i++)
        x += std::log(std::erfc(x) / y) * erfc_scaled(x) / M_2_SQRTPI;
    return x;
}

} // namespace

// The argument is reduced first, so that whole numbers give exactly 0.
double sin_pi(double x) {
    double turn = std::remainder(x, 2), size = std::fabs(turn);
    double sine = std::sin(M_PI * std::fmin(size, 1 - size));
    return std::copysign(sine, sine == 0 ? x : turn);
}

double cos_pi(double x) {
    return std::sin(M_PI * (0.5 - std::fabs(std::remainder(x, 2))));
}

double erf_inverse(double y) {
    if (!(std::fabs(y) < 0.5))
        return std::copysign(erfc_inverse(1 - std::fabs(y)), y);
    double x = y / M_2_SQRTPI;
    for (int i = 0; i < 5; i++)
        x -= (std::erf(x) - y) * std::exp(x * x) / M_2_SQRTPI;
    return x;
}

double erfc_inverse(double y) {
    if (!(y > 0 && y < 2))
        return y == 0 ? INFINITY : y == 2 ? -INFINITY : NAN;
    return y <= 0.5 ? erfc_root(y) : y >= 1.5 ? -erfc_root(2 - y) : erf_inverse(1 - y);
}

// Beyond 25, erfc underflows, and the asymptotic series is exact to a float.
double erfc_scaled(double x) {
    if (!(x > 25))
        return std::exp(x * x) * std::erfc(x);
    double term = 1 / (2 * x * x);
    return M_2_SQRTPI / (2 * x) * (1 - term * (1 - 3 * term * (1 - 5 * term)));
}

// The power series has only positive terms, and beyond 100 the sum overflows a float.
double bessel_i(int order, double x) {
    double half_x = std::fmin(std::fabs(x), 100) / 2, term = order == 0 ? 1 : half_x, sum = term;
    for (int k = 1; term > sum * 1e-17; k++)
        sum += term *= half_x * half_x / (k * (k + order));
    return std::isnan(x) ? x : order == 0 ? sum : std::copysign(sum, x);
}

// As with hypot, an infinity outweighs a NaN.
double norm(int count, const float *components) {
    double length = 0;
    for (int i = 0; i < count; i++)
        length = std::hypot(length, double{components[i]});
    return length;
}

} // namespace tilekey::simt
