//! The benchmarks are in `src/benchmarks.rs`, since they measure what the crate does not export.

fn main() {
    acies::run_benchmarks();
}
