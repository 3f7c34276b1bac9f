// Quicker than the system's at start-up, which is a quarter of a short battle.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    acies::main()
}
