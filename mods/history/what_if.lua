acies.register_setting("what_if", {
  description = "Takes away the one thing to which the victory is credited.",
  default = false,
})
