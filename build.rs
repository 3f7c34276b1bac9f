fn main() {
    // These folders are built into the program, and `include_dir` cannot tell Cargo so.
    println!("cargo::rerun-if-changed=mods");
    println!("cargo::rerun-if-changed=assets");
}
