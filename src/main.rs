fn main() -> std::process::ExitCode {
    acies::main()
}
