-- A stance with no `move` and no `attack` passes.
acies.register_stance("passive", { description = "Neither moves nor attacks." })
