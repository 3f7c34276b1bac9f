std = "lua51"
max_line_length = 120
read_globals = { "acies" }
exclude_files = { "target", "web" }

-- Annotations declare functions with empty bodies, and an annotation cannot be wrapped.
files["assets/api"] = { globals = { "acies" }, unused = false, max_comment_line_length = false }
files["assets/api/sandbox.lua"] = { global = false }
