//! One maths library for every system.
//!
//! Systems round `sin`, `pow` and the like differently, and a last digit can change a battle. Luau calls them by their
//! C names, for `^` and for constants too, so these take those names' place when the program is linked.

#![allow(unsafe_code)]

macro_rules! portable {
    ($($name:ident($($argument:ident),+))+) => {$(
        // SAFETY: each has the signature and the meaning of the C function of its name.
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: f64),+) -> f64 {
            libm::$name($($argument),+)
        }
    )+};
}

portable! {
    sin(x) cos(x) tan(x) asin(x) acos(x) atan(x) atan2(y, x) sinh(x) cosh(x) tanh(x)
    exp(x) log(x) log2(x) log10(x) pow(x, y)
}
