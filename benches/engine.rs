//! The benchmarks are in `src/benchmarks.rs`, since they measure what the crate does not export.

// As in the program.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    acies::run_benchmarks();
}
