std = "lua54"
max_line_length = 130
ignore = { "212/_.*" }
files["formulas"] = { globals = { "CommonFun", "predict" } }
