std = "lua54"
max_line_length = 120
-- Annotations declare functions with empty bodies.
files["lua/meta"] = { unused = false }
