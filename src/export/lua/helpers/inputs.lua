-- Reading the inputs that a caller gives, and choosing the version that applies to them.
---@diagnostic disable: undefined-global

-- Lua knows the small letters of only A to Z. This table has those of the other letters in the formula's texts.
local SMALL_LETTERS = {}

---@param text string
---@return string
local function caseless(text)
  -- These lines deal in turn with unusual spaces, invisible marks, dashes, the sharp s, the final sigma and wide letters.
  text = text:gsub("\194\160", " "):gsub("\226\128[\128-\138\175]", " "):gsub("\227\128\128", " ")
  text = text:gsub("\226\128[\139\142\143]", ""):gsub("\226\129\160", ""):gsub("\239\187\191", ""):gsub("\194\173", "")
  text = text:gsub("\226\128[\144-\148]", "-"):gsub("\226\136\146", "-"):gsub("\195\159", "ss"):gsub("\207\130", "\207\131")
  text = text:gsub("\239\188([\129-\191])", function(last) return string.char(last:byte() - 96) end)
  text = text:gsub("\239\189([\128-\158])", function(last) return string.char(last:byte() - 32) end)
  return (text:gsub("[A-Z]", string.lower):gsub("[\194-\244][\128-\191]+", SMALL_LETTERS))
end

-- Gives the form in which texts are compared: `Fire-Ball` equals `fire ball`, but `A-` is not `A`, and `-1` is not `1`.
---@param text string
---@return string
local function folded(text)
  text = caseless(text)
  return (text:gsub("()([%s_-]+)()", function(from, gap, to)
    local before, after, hyphens = text:sub(from - 1, from - 1), text:sub(to, to), gap:gsub("[^-]", "")
    if from == 1 or after == "" or (before .. after):find("^%d%d") then
      return from > 1 and after ~= "" and hyphens == "" and "-" or hyphens
    end
    local is_sign = gap:find("%-$") and after:find("[%d.]") and (hyphens ~= gap or not before:find("[%w\128-\255]"))
    local is_suffix = gap:find("^%-") and (hyphens ~= gap or not after:find("[%w\128-\255]"))
    return (is_sign or is_suffix) and hyphens or ""
  end))
end

---@param cause string
---@return any
local function refuse(cause)
  error(cause, 0)
end

---@param low Num?
---@param high Num?
---@param is_percent boolean
---@return fun(raw: any): any
local function number(low, high, is_percent)
  return function(raw)
    local digits, share = tostring(raw):match("^(.-)%s*(%%?)$")
    local value = exact(type(raw) == "number" and raw or digits) or refuse('"' .. tostring(raw) .. '" is not a number')
    value = share ~= "" and not is_percent and value / 100 or value
    if (low and value < exact(low)) or (high and value > exact(high)) then
      refuse(tostring(raw) .. " is outside what is allowed")
    end
    return value
  end
end

---@param low Num?
---@param high Num?
---@param is_percent boolean
---@return fun(raw: any): any
local function whole_number(low, high, is_percent)
  return function(raw)
    local value = number(low, high, is_percent)(raw)
    local is_share = not is_percent and tostring(raw):find("%%$")
    return not is_share and value == floor(value) and value or refuse(tostring(raw) .. " is not a whole number")
  end
end

---@param read function
---@return fun(raw: any): number
local function as_single(read)
  return function(raw) return single(read(raw)) end
end

---@param raw any
---@return boolean
local function flag(raw)
  local word = tostring(raw):lower()
  if not contains({ "true", "yes", "y", "x", "1", "false", "no", "n", "0" }, word) then
    refuse('"' .. word .. '" is not yes or no')
  end
  return contains({ "true", "yes", "y", "x", "1" }, word)
end

---@param values string[]
---@return fun(raw: any): string
local function choice(values)
  return function(raw)
    local found = each(values, needed, function(entry) return folded(entry) == folded(tostring(raw)) end)
    return found[1] or refuse('"' .. tostring(raw) .. '" is not one of ' .. table.concat(values, ", "))
  end
end

-- Makes a reader that gives equal texts one spelling, so that the formula can compare them directly.
---@param known_texts string[]
---@return fun(raw: any): string
local function spelt_as(known_texts)
  local spellings = {}
  local function spell(raw)
    local key = folded(tostring(raw))
    spellings[key] = spellings[key] or tostring(raw)
    return spellings[key]
  end
  each(known_texts, spell)
  return spell
end

---@param read function
---@return fun(raw: any): any[]
local function list_of(read)
  return function(raw)
    local items = type(raw) == "table" and raw or {}
    for part in (type(raw) == "table" and "" or tostring(raw)):gmatch("[^;%s][^;\r\n]*") do
      items[#items + 1] = part:match("^(.-)%s*$")
    end
    return each(items[1] == nil and next(items) and { items } or items, read)
  end
end

-- If there is no semicolon, commas separate the items too. A line that is one declared value stays whole.
---@param read function
---@param declared string[]
---@return fun(raw: any): any[]
local function list_of_texts(read, declared)
  return function(raw)
    if type(raw) == "string" and not raw:find(";") then
      raw = raw:gsub("[^\r\n]+", function(line)
        return contains(each(declared, folded), folded(line)) and line or (line:gsub(",", ";"))
      end)
    end
    return list_of(read)(raw)
  end
end

---@param name string
---@param read function
---@param options table?
---@return table
local function input(name, read, options)
  return setmetatable({ name = name, read = read }, { __index = options or {} })
end

-- Looks an input up in its table, by the inputs that are its keys. Gives nil if a key is blank.
---@param field table
---@param values table
---@return any
local function looked_up(field, values)
  local keys = {}
  for index, name in ipairs(field.by) do
    if values[name] == nil then
      return nil
    end
    keys[index] = values[name]
  end
  local found = find_row(field.rows, keys)
  return (found or refuse(field.name .. ": its table has no row for this " .. table.concat(field.by, " and ")))[#keys + 1]
end

---@param fields table[]
---@param reading table
---@return table
local function read_inputs(fields, reading)
  local by_name, values = {}, {}
  local function key_of(name) return (caseless(tostring(name)):gsub("[%s_-]", "")) end
  for name, raw in pairs(reading) do
    raw = type(raw) == "string" and raw:match("^%s*(.-)%s*$") or raw
    if raw ~= "" and not (type(raw) == "table" and next(raw) == nil) then
      by_name[key_of(name)] = raw
    end
  end
  for _, field in ipairs(fields) do
    local raw, is_read, value = by_name[key_of(field.name)], true, nil
    for _, alias in ipairs(field.aliases or {}) do
      if raw == nil then
        raw = by_name[key_of(alias)]
      end
    end
    if raw ~= nil then
      is_read, value = pcall(field.read, raw)
    elseif field.look_up then
      value = field.look_up(field, values)
    end
    if value == nil then
      value = field.default
    end
    if not is_read or (value == nil and not field.optional) then
      refuse(field.name .. ": " .. (is_read and "a value is needed" or tostring(value)))
    end
    values[field.name] = value
  end
  return values
end

-- Splits a phrase such as `Light 10` into the fields of a record. Any spare words go to its one field of text.
---@param fields table[]
---@param phrase string
---@return table
local function from_words(fields, phrase)
  local words, parts, at = {}, {}, 1
  for word in phrase:gmatch("%S+") do
    words[#words + 1] = word
  end
  local spare, texts = #words - #fields, each(fields, needed, function(entry) return entry.kind ~= nil end)
  if spare > 0 and #texts ~= 1 then
    refuse('"' .. phrase .. '" has too many parts')
  end
  local lacks_text = spare < 0 and not (" " .. phrase):find("%s[^-+.%d%s]")
  for _, field in ipairs(fields) do
    if field.kind and spare > 0 then
      local joined = table.concat(words, " ", at, at + spare)
      -- A number or a comma among these words suggests two items with no semicolon between them.
      if field.kind == "text" and ((" " .. joined):find(" [-+]?%d") or (joined .. " "):find(", ")) then
        refuse('"' .. phrase .. '" has too many parts')
      end
      parts[field.name], at = joined, at + spare + 1
    elseif not (field.kind and lacks_text) then
      parts[field.name], at = words[at], at + 1
    end
  end
  return parts
end

---@param fields table[]
---@return fun(raw: any): table
local function record_of(fields)
  return function(raw) return read_inputs(fields, type(raw) == "table" and raw or from_words(fields, tostring(raw))) end
end

-- Works out every output with `ask`, under the first version that applies to the inputs.
---@param versions table[]
---@param values table
---@param ask function
---@return table
local function answers(versions, values, ask)
  for _, version in ipairs(versions) do
    local applies = not version.applies and 1 or answer(version, values, version.applies)
    if (applies or refuse("whether a version applies has no answer for these inputs")) == 1 then
      local by_output = {}
      for name, output in pairs(version.outputs) do
        by_output[name] = ask(version, values, output)
      end
      return by_output
    end
  end
  error("no version applies to these inputs", 0)
end
