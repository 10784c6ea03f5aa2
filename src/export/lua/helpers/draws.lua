-- Going through every way for the draws to fall, and merging equal results on the way.
---@diagnostic disable: undefined-global

-- A piece of the formula is run once for each way in which its draws can fall, and equal results are merged.
-- To the code around it, the piece is then a single draw.
-- This table holds the piece that is running, and whether anything has been drawn.
---@type table<string, any>
local drawing = {}

---@param value any
---@return string
local function written_out(value)
  if type(value) ~= "table" then
    return type(value) == "number" and ("%.17g"):format(value) or ("%q"):format(tostring(value))
  elseif is_failure(value) then
    return value == BLANK and "blank" or "failed"
  end
  local parts = {}
  for name, part in pairs(value) do
    parts[#parts + 1] = name .. "=" .. written_out(part)
  end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

-- Gives a key that is the same for equal values. For a whole number or a float, the key is the plain number.
---@param value any
---@return any
local function merge_key(value)
  if type(value) ~= "table" or is_failure(value) then
    return value
  elseif getmetatable(value) and type(value.n) == "number" and type(value.d) == "number" then
    return value.d == 1 and value.n or ("%.0f/%.0f"):format(value.n, value.d)
  end
  return written_out(value)
end

---@param options table
---@param value any
---@param chance number
local function add_option(options, value, chance)
  local key = merge_key(value)
  if not options.by_key[key] then
    assert(#options < 1e6, "over the limit of 1,000,000 draws for one reading")
    options[#options + 1] = { value = value, chance = 0, addend = type(key) == "number" and key }
    options.by_key[key] = options[#options]
  end
  options.by_key[key].chance = options.by_key[key].chance + chance
end

-- Runs `work` as a new piece, and lists its different results with their chances.
-- After each run, the last draw that has another option moves on to it, like a wheel of an odometer.
-- `home` is the piece in which steps that several pieces share are drawn.
---@param work function
---@param home table?
---@return table
local function options_of(work, home)
  local outer, options, draws = drawing.piece, { by_key = {} }, {}
  local piece = { draws = draws, by_place = {} }
  piece.home = home or piece
  for _ = 1, 1e6 do
    drawing.piece, piece.places = piece, 0
    local value, chance = held(work), 1
    for index = 1, #draws do
      chance = chance * draws[index].options[draws[index].index].chance
    end
    add_option(options, value, chance)
    while #draws > 0 and draws[#draws].index == #draws[#draws].options do
      piece.by_place[table.remove(draws).place] = nil
    end
    if #draws == 0 then
      drawing.piece = outer
      return options
    end
    draws[#draws].index = draws[#draws].index + 1
  end
  error("over the limit of 1,000,000 draws for one reading", 0)
end

-- Gives the value that the piece draws at this place in its current run. `offer` lists the options.
---@param piece table
---@param place any
---@param offer fun(home: table): table
---@return any
local function drawn_at(piece, place, offer)
  local draw = piece.by_place[place]
  if not draw then
    draw = { place = place, index = 1, options = offer(piece.home) }
    piece.by_place[place] = draw
    piece.draws[#piece.draws + 1] = draw
  end
  return draw.options[draw.index].value
end

---@param offer fun(home: table): table
---@return any
local function next_draw(offer)
  local piece = drawing.piece
  piece.places = piece.places + 1
  return drawn_at(piece, piece.places, offer)
end

---@param list any[]
---@param weights Num[]?
---@return table[]
local function weighted(list, weights)
  local options, total = {}, 0
  for index, value in ipairs(list) do
    local weight = weights and plain(weights[index] or fail()) or 1
    if weight < 0 or (weights and #weights ~= #list) then
      fail()
    elseif weight > 0 then
      options[#options + 1] = { value = value, chance = weight }
      total = total + weight
    end
  end
  for _, option in ipairs(options) do
    option.chance = option.chance / total
  end
  drawing.has_drawn = #options > 0 or fail()
  return options
end

---@param list any[]
---@param weights Num[]?
---@return any
local function random(list, weights)
  return usable(next_draw(function() return weighted(list, weights) end))
end

-- Like `random`, but the range is written out only once, and not in every run.
---@param low Num
---@param high Num
---@param step Num
---@return Num
local function random_in(low, high, step)
  return next_draw(function() return weighted(range(low, high, step)) end)
end

---@param list any[]
---@return any
local function any(list)
  drawing.has_no_odds = true
  return random(list)
end

---@param low Num
---@param high Num
---@param step Num
---@return Num
local function any_in(low, high, step)
  drawing.has_no_odds = true
  return random_in(low, high, step)
end

---@param chance Num
---@return boolean
local function happens(chance)
  return next_draw(function() return weighted({ false, true }, { 1 - chance, chance }) end)
end

---@param work function
---@return any
local function merged(work)
  return usable(next_draw(function(home) return options_of(work, home) end))
end

-- Gives the value of a step that is drawn once for a reading, however many pieces use it.
---@param name string
---@param work function
---@return any
local function merged_step(name, work)
  return usable(drawn_at(drawing.piece.home, name, function(home) return options_of(work, home) end))
end

-- Wraps a value so that it is drawn only if it is needed, and only once.
---@param work function
---@return function
local function merged_lazy(work)
  local piece = drawing.piece
  piece.places = piece.places + 1
  local place = piece.places
  return function() return usable(drawn_at(piece, place, function(home) return options_of(work, home) end)) end
end

---@param work function
---@return any
local function worked_out(work)
  return work()
end

-- Adds up terms that draw. Equal totals are merged after each term, so many dice stay quick.
---@param list any[]
---@param term_of function
---@return Num
local function merged_sum(list, term_of)
  return usable(next_draw(function(home)
    local totals = { { value = exact(0), chance = 1, addend = 0 } }
    for _, entry in ipairs(list) do
      local terms, by_key = options_of(function() return term_of(entry) end, home), {}
      local sums = { by_key = by_key }
      for _, total in ipairs(totals) do
        for index = 1, #terms do
          local term = terms[index]
          local same_sum = total.addend and term.addend and by_key[total.addend + term.addend]
          if same_sum then
            same_sum.chance = same_sum.chance + total.chance * term.chance
          else
            add_option(sums, held(function() return usable(total.value) + usable(term.value) end), total.chance * term.chance)
          end
        end
      end
      totals = sums
    end
    return totals
  end))
end

---@param start any
---@param step function
---@param list any[]
---@return any
local function merged_fold(start, step, list)
  return usable(next_draw(function(home)
    local states = { { value = start, chance = 1 } }
    local function state() return next_draw(function() return states end) end
    for _, entry in ipairs(list) do
      states = options_of(function() return step(state(), entry) end, home)
    end
    return states
  end))
end

-- `terms_of` gives a list with the term for one item, or an empty list if the item is left out.
---@param reduce function
---@param list any[]
---@param terms_of function
---@return Num
local function merged_reduce(reduce, list, terms_of)
  return reduce(merged_fold({}, function(so_far, entry)
    local both = flatten({ usable(so_far), terms_of(entry) })
    return both[1] and { reduce(both) } or both
  end, list))
end
