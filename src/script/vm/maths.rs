//! One maths library for every system.
//!
//! Systems round `sin`, `pow` and the like differently, and a last digit can change a battle. Luau is compiled with
//! `portable_maths.h`, which makes it call these in their place, for `^` and for constants too.

#![allow(unsafe_code)]

macro_rules! portable {
    ($($name:ident($($argument:ident),+))+) => {$(
        // SAFETY: no other library has names that begin so, and the header declares the same signatures.
        #[unsafe(export_name = concat!("acies_", stringify!($name)))]
        extern "C" fn $name($($argument: f64),+) -> f64 {
            libm::$name($($argument),+)
        }
    )+};
}

portable! {
    sin(x) cos(x) tan(x) asin(x) acos(x) atan(x) atan2(y, x) sinh(x) cosh(x) tanh(x)
    exp(x) log(x) log2(x) log10(x) pow(x, y)
}
