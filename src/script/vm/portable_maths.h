// `build.rs` puts this at the top of each of Luau's source files. It makes Luau call the functions of `maths.rs` in
// place of the system's, which round their last digits differently from one system to another.
#pragma once

// The system's own declarations must be read before their names are taken.
#include <cmath>
#include <math.h>

// Luau writes one of them with `std::`, so the new names must be there too.
#define ACIES_DECLARE(name, ...) \
    extern "C" double name(__VA_ARGS__); \
    namespace std { using ::name; }

ACIES_DECLARE(acies_sin, double)
ACIES_DECLARE(acies_cos, double)
ACIES_DECLARE(acies_tan, double)
ACIES_DECLARE(acies_asin, double)
ACIES_DECLARE(acies_acos, double)
ACIES_DECLARE(acies_atan, double)
ACIES_DECLARE(acies_atan2, double, double)
ACIES_DECLARE(acies_sinh, double)
ACIES_DECLARE(acies_cosh, double)
ACIES_DECLARE(acies_tanh, double)
ACIES_DECLARE(acies_exp, double)
ACIES_DECLARE(acies_log, double)
ACIES_DECLARE(acies_log2, double)
ACIES_DECLARE(acies_log10, double)
ACIES_DECLARE(acies_pow, double, double)

#define sin(x) acies_sin(x)
#define cos(x) acies_cos(x)
#define tan(x) acies_tan(x)
#define asin(x) acies_asin(x)
#define acos(x) acies_acos(x)
#define atan(x) acies_atan(x)
#define atan2(x, y) acies_atan2(x, y)
#define sinh(x) acies_sinh(x)
#define cosh(x) acies_cosh(x)
#define tanh(x) acies_tanh(x)
#define exp(x) acies_exp(x)
#define log(x) acies_log(x)
#define log2(x) acies_log2(x)
#define log10(x) acies_log10(x)
#define pow(x, y) acies_pow(x, y)
