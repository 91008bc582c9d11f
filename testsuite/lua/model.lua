-- Uses the module at random, but validly, and compares every value with a
-- model in plain Lua.  SEED and LUA_STEPS in the environment vary the run.

local ffi = require "ffiplan"
local check = require "check"
local lib = check.fixture()

local SEED = tonumber(os.getenv "SEED" or "") or 1
local STEPS = tonumber(os.getenv "LUA_STEPS" or "") or 3000
math.randomseed(SEED)

local random = math.random
local function chance(n) return random(n) == 1 end
local function pick(list) return list[random(#list)] end

local function collect()
  if chance(60) then
    collectgarbage()
  elseif chance(2) then
    collectgarbage("step", 0)
  end
end

-- A type has `text`, `zero` (the model of zeroed data) and, if it is a scalar,
-- `make`, which gives a Lua value and its model.  A scalar's model is what
-- reading it gives, but for a pointer, which has its address.  An array's is a
-- list of models, and so is a record's; a union's has only one entry.

local function integer(text, width, is_signed)
  local function wrap(n)
    local sign = 1 << width - 1
    n = n & (sign | sign - 1)
    return is_signed and (n ~ sign) - sign or n
  end
  return { text = text, zero = 0, make = function()
    local n = random(-1000, 1000)
    if chance(8) then
      return n + (n < 0 and -0.5 or 0.5), wrap(n)
    elseif chance(8) then
      return n > 0, wrap(n > 0 and 1 or 0)
    end
    n = chance(2) and n or random(0, math.maxinteger) << 1 | n & 1
    return n, wrap(n)
  end }
end

local function real(text, format)
  return { text = text, zero = 0.0, make = function()
    local n = chance(3) and random(-1000, 1000) or random() * 1e6
    return n, (string.unpack(format, string.pack(format, n)))
  end }
end

local function address(pointer)
  return pointer and ffi.cast("uintptr_t", pointer) or 0
end

local function pointer(text, targets)
  return { text = text, zero = 0, is_pointer = true, make = function()
    local target = not chance(3) and pick(targets) or nil
    return target, address(target)
  end }
end

local words, cells = { "", "a", "word", ("long"):rep(20) }, ffi.new "int[4]"
ffi.cdef "typedef const char *text; typedef int *cell;"
local scalars = {
  integer("int8_t", 8, true), integer("uint8_t", 8), integer("short", 16, true),
  integer("uint16_t", 16), integer("int", 32, true), integer("unsigned", 32),
  integer("int64_t", 64, true), integer("uint64_t", 64), real("float", "f"),
  real("double", "d"), real("long double", "d"),
  { text = "bool", zero = false, make = function()
    local value = pick { true, false, 0, 2, 0.5 }
    return value, value and value ~= 0
  end },
  pointer("text", words), pointer("text", words),
  pointer("cell", { cells, cells + 1, cells + 3 }),
  pointer("unary", { lib.get_negate(), ffi.cast("unary", math.abs) }),
}

local names = 0
local function new_name(prefix)
  names = names + 1
  return prefix .. names
end

local function random_type(depth)
  if depth == 0 or depth < 3 and chance(2) then
    return pick(scalars)
  end
  local type = { text = new_name "model", zero = {}, parts = {}, keys = {} }
  if chance(3) then
    local element = random_type(depth - 1)
    type.is_array = true
    for i = 1, element.make and chance(4) and 40 or random(4) do
      type.parts[i], type.keys[i], type.zero[i] = element, i - 1, element.zero
    end
    ffi.cdef(("typedef %s %s[%d];"):format(element.text, type.text,
      #type.parts))
    return type
  end
  type.is_union = chance(6)
  local members = {}
  for i = 1, random(5) do
    local part, key = random_type(depth - 1), new_name "m"
    members[i] = ("%s %s;"):format(part.text, key)
    if chance(10) then
      local width, is_signed = random(32), chance(2)
      part = integer(is_signed and "int" or "unsigned", width, is_signed)
      members[i] = ("%s %s : %d;"):format(part.text, key, width)
    end
    if chance(8) then
      members[i] = pick { "struct", "union" } .. " { " .. members[i] .. " };"
    end
    type.parts[i], type.keys[i] = part, key
    if i == 1 or not type.is_union then
      type.zero[i] = part.zero
    end
  end
  ffi.cdef(("typedef %s { %s } %s;"):format(
    type.is_union and "union" or "struct", table.concat(members, " "),
    type.text))
  return type
end

local function clone(model)
  if type(model) ~= "table" then
    return model
  end
  local copy = {}
  for i, part in pairs(model) do
    copy[i] = clone(part)
  end
  return copy
end

local function verify(type, value, model)
  if type.make then
    if type.is_pointer then
      value = address(value)
    end
    return check.equal(value, model)
  end
  for i, part in pairs(model) do
    verify(type.parts[i], value[type.keys[i]], part)
  end
end

local make

local function fill_with_first(type, model)
  for i = 2, type.parts[1].is_pointer and 1 or #type.parts do
    model[i] = clone(model[1])
  end
end

-- A table with holes anywhere, and its model.
local function make_table(type)
  local values, model, count = {}, clone(type.zero), 0
  if type.is_union then
    local i = random(#type.parts)
    local value, part = make(type.parts[i])
    return { [i == 1 and chance(2) and 1 or type.keys[i]] = value },
      { [i] = part }
  end
  local odds = pick { 1, 1, 2, 12 }
  for i, part in ipairs(type.parts) do
    if chance(odds) then
      values[i], model[i] = make(part)
      count = count + (values[i] == nil and 0 or 1)
    end
  end
  if type.is_array and count == 1 and values[1] ~= nil then
    fill_with_first(type, model)
  end
  local is_named = not type.is_array and chance(2)
  local shift = values[1] ~= nil and chance(4) and -1 or 0
  local result = {}
  for i, value in pairs(values) do
    result[is_named and type.keys[i] or i + shift] = value
  end
  return result, model
end

-- Any initializer of a type, and its model.
function make(type)
  collect()
  if type.make then
    return type.make()
  end
  local value, model = make_table(type)
  return chance(6) and ffi.new(type.text, value) or value, model
end

-- From a list of two or more arguments, where there is room for it.
local function construct(type)
  if type.is_union or #type.parts < 2 or chance(2) then
    local value, model = make(type)
    return ffi.new(type.text, value), model
  end
  local values, model, count = {}, clone(type.zero), random(2, #type.parts)
  for i = 1, count do
    values[i], model[i] = make(type.parts[i])
  end
  return ffi.typeof(type.text)(table.unpack(values, 1, count)), model
end

local types, objects, actions = {}, {}, {}

local function keep(type, value, model)
  objects[math.min(#objects + 1, random(20))]
    = { type = type, value = value, model = model }
end

-- Writes into the model in place, since references share its tables.
local function overwrite(type, model, i, new)
  local part = type.parts[i]
  if part.make or part.is_union then
    model[i] = new
    return
  end
  for j = 1, #part.parts do
    overwrite(part, model[i], j, new[j])
  end
end

-- A struct or an array within an object.  Unions are only written whole.
local function descend()
  local object = pick(objects)
  local type, value, model = object.type, object.value, object.model
  while not type.is_union and chance(2) do
    local i = random(#type.parts)
    if type.parts[i].make or type.parts[i].is_union then
      break
    end
    type, value, model = type.parts[i], value[type.keys[i]], model[i]
  end
  return type, value, model
end

function actions.declare()
  if #types < 60 then
    local type = random_type(3)
    local name = new_name "visit"
    local T = ffi.typeof(type.text)
    ffi.cdef('void $ (const $ *, void (*) (const $ *)) __asm__ ("visit");',
      name, T, T)
    type.visit = lib[name]
    types[#types + 1] = type
  end
end

function actions.new()
  local type = pick(types)
  keep(type, construct(type))
end

function actions.read()
  local object = pick(objects)
  verify(object.type, object.value, object.model)
end

-- The reference may outlive every other way to its owner.
function actions.hold_reference()
  keep(descend())
end

function actions.write()
  local type, value, model = descend()
  if type.is_union then
    return
  end
  local i = random(#type.parts)
  local new, new_model = make(type.parts[i])
  local target = value
  if chance(3) then
    target = type.is_array and value + 0 or ffi.cast(type.text .. " *", value)
  end
  target[type.keys[i]] = new
  overwrite(type, model, i, new_model)
  verify(type, value, model)
end

function actions.copy()
  local type, value, model = descend()
  local copy = ffi.new(type.text)
  ffi.copy(copy, ffi.string(value, ffi.sizeof(value)), ffi.sizeof(copy))
  keep(type, copy, clone(model))
end

function actions.loop()
  local type, value, model = descend()
  if type.is_array then
    local count = 0
    for i, element in pairs(value) do
      verify(type.parts[1], element, model[i + 1])
      count = count + 1
    end
    check.equal(count, #type.parts)
  end
end

-- One callback serves each type, so that the inline limit is never near.
function actions.pass_table()
  local type = pick(types)
  local value
  value, type.expected = make_table(type)
  type.visitor = type.visitor or function(copy)
    collect()
    verify(type, copy[0], type.expected)
    type.expected = nil
  end
  type.visit(value, type.visitor)
  check.equal(type.expected, nil)
end

-- Through a callback, as arguments and as its result.
function actions.round_trip()
  local list, texts, values, models = {}, {}, {}, {}
  for i = 1, random(9) do
    local type = pick(check.native and chance(3) and types or scalars)
    list[i] = type.is_array and pick(scalars) or type
    texts[i] = list[i].text
    values[i], models[i] = make(list[i])
  end
  local result, model = make(list[1])
  local callback = ffi.cast(
    ("%s (*) (%s)"):format(texts[1], table.concat(texts, ", ")), function(...)
      collect()
      for i, type in ipairs(list) do
        verify(type, (select(i, ...)), models[i])
      end
      return result
    end)
  if chance(4) then
    callback:onerror((make(list[1])))
  end
  verify(list[1], callback(table.unpack(values, 1, #list)), model)
  callback:free()
end

local namers = {}

-- Callbacks that live on, and give now a new string and now NULL.
function actions.name()
  local i = math.min(#namers + 1, random(4))
  local function name(n) return n > 0 and ("n"):rep(n) or nil end
  if not namers[i] or chance(10) then
    local _ = namers[i] and namers[i]:free()
    namers[i] = ffi.cast("const char *(*) (int)", name)
    namers[i]:onerror(chance(2) and "failed" or nil)
  end
  local n = chance(2) and 0 or random(60)
  local text = namers[i](n)
  collect()
  check.equal(text and ffi.string(text), name(n))
end

local watched, finalized = 0, 0

function actions.finalize()
  local type = pick(types)
  local value, model = construct(type)
  watched = watched + 1
  ffi.gc(value, function(dying)
    verify(type, dying, model)
    finalized = finalized + 1
  end)
end

function actions.switch_collector()
  if chance(10) and _VERSION ~= "Lua 5.3" then
    collectgarbage(pick { "incremental", "generational" })
  end
end

check.case(("%d random steps from seed %d"):format(STEPS, SEED), function()
  local order = {}
  for name in pairs(actions) do
    order[#order + 1] = name
  end
  table.sort(order)
  actions.declare()
  actions.new()
  for _ = 1, STEPS do
    actions[pick(order)]()
    collect()
  end
  collectgarbage()
  collectgarbage()
  check.equal(finalized, watched)
end)
