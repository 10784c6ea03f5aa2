std = "lua54"
max_line_length = 130
ignore = { "212/_.*" }
files["formulas"] = { globals = { "CommonFun", "predict" } }
files["src/versions/lua/lua51.lua"] = { std = "lua51" }
