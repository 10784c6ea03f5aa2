std = "lua54"
max_line_length = 130
ignore = { "212/_.*" }
files["formulas"] = { globals = { "CommonFun", "predict" } }
files["src/app/lua/lua51.lua"] = { std = "lua51" }
-- An export takes only the helpers that it needs, so most are unused in their own file.
files["src/export/code/helpers.lua"] = { std = "lua51", ignore = { "211" }, max_line_length = 140 }
