//! Builds Luau with the flags that Acies needs, and gives the program a stack that is large enough on Windows.
//!
//! Luau is built here, and not by `mlua-sys`, because flags for a dependency can only be set in `.cargo/config.toml`,
//! which `cargo install` does not read for a git URL or a published crate.

#![allow(unsafe_code)]

use std::env;

/// `-DNDEBUG` leaves out Luau's own assertions, which slow both its build and its interpreter. `-ffp-contract=off`
/// forbids fused multiply-add, with which `%` would round differently on ARM and so change a battle's digest. The
/// header gives Luau the same `sin`, `pow` and the like on every system.
const LUAU_FLAGS: &str = "-DNDEBUG -ffp-contract=off -include portable_maths.h";
/// MSVC fuses operations only if it is asked to.
const LUAU_FLAGS_FOR_MSVC: &str = "-DNDEBUG -fp:precise -FIportable_maths.h";
const MATHS_FOLDER: &str = "src/script/vm";

/// Windows gives the main thread 1 or 2 MB, which is too little for the deepest Lua that the limits allow.
const STACK_BYTES: usize = 16 << 20;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed={MATHS_FOLDER}/portable_maths.h");
    let is_windows = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "windows");
    let is_msvc = env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|toolchain| toolchain == "msvc");

    let flags = if is_msvc { LUAU_FLAGS_FOR_MSVC } else { LUAU_FLAGS };
    // SAFETY: the build script has started no other thread, so nothing reads the environment meanwhile.
    unsafe {
        env::set_var("LUAU_CXXFLAGS", flags);
        env::set_var("LUAU_INCLUDE_DIRS", MATHS_FOLDER);
    }
    link(&luau0_src::Build::new().build(), is_msvc);

    if is_msvc {
        println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}");
    } else if is_windows {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}");
    }
}

/// Luau comes before `mlua` on the linker's command line. GNU's linker would therefore drop the parts that only `mlua`
/// calls, unless it is told to take all of Luau.
fn link(luau: &luau0_src::Artifacts, is_msvc: bool) {
    println!("cargo::rustc-link-search=native={}", luau.lib_dir().display());
    for library in luau.libs() {
        println!("cargo::rustc-link-lib=static:+whole-archive={library}");
    }

    // MSVC finds its C++ library by itself.
    let system = env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    if ["macos", "freebsd", "openbsd", "emscripten"].contains(&system.as_str()) {
        println!("cargo::rustc-link-lib=c++");
    } else if !is_msvc {
        println!("cargo::rustc-link-lib=stdc++");
    }
}
