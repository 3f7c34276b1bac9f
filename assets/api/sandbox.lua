---@meta

-- The globals of the sandbox, where they differ from those of Lua 5.1. The editor's settings switch its own `basic`,
-- `io`, `os`, `debug` and `package` off, so a global that is not declared here or in `acies.lua` does not exist.

--- The mod's own globals.
---@type table
_G = {}

---@type string
_VERSION = ""

--- Raises an error if the value is false or nil.
---@generic T
---@param value? T
---@param message? any
---@param ... any
---@return T
---@return any ...
function assert(value, message, ...) end

---@param message any
---@param level? integer
function error(message, level) end

---@param object any
---@return table?
function getmetatable(object) end

---@param object table
---@param metatable? table
---@return table
function setmetatable(object, metatable) end

---@generic T: table, V
---@param list T
---@return fun(list: V[], index?: integer): integer, V
---@return T
---@return integer
function ipairs(list) end

--- Walks the keys in sorted order.
---@generic T: table, K, V
---@param from T
---@return fun(from: table<K, V>, key?: K): K, V
---@return T
function pairs(from) end

---@generic K, V
---@param from table<K, V>
---@param key? K
---@return K?
---@return V?
function next(from, key) end

---@param body function
---@param ... any
---@return boolean ok
---@return any ...
function pcall(body, ...) end

---@param body function
---@param handler function
---@param ... any
---@return boolean ok
---@return any ...
function xpcall(body, handler, ...) end

--- Writes to the window's console, or to stderr.
---@param ... any
function print(...) end

---@param one any
---@param other any
---@return boolean
function rawequal(one, other) end

---@param from table
---@param key any
---@return any
function rawget(from, key) end

---@param into table
---@param key any
---@param value any
---@return table
function rawset(into, key, value) end

--- Gives what a file of this mod returned, or with `other:name` one of a dependency.
---@param name string
---@return unknown
function require(name) end

---@param index integer|"#"
---@param ... any
---@return any ...
function select(index, ...) end

---@param value any
---@param base? integer
---@return number?
function tonumber(value, base) end

---@param value any
---@return string
function tostring(value) end

---@param value any
---@return "nil"|"boolean"|"number"|"string"|"table"|"function"|"thread"|"userdata"
function type(value) end

---@generic T
---@param list T[]
---@param first? integer
---@param last? integer
---@return T ...
function unpack(list, first, last) end

---@generic T
---@param list T[]
---@param first? integer
---@param last? integer
---@return T ...
function table.unpack(list, first, last) end

---@param ... any
---@return table
function table.pack(...) end

---@param x number
---@return integer
function math.round(x) end

---@param x number
---@return integer
function math.sign(x) end

---@param x number
---@param least number
---@param most number
---@return number
function math.clamp(x, least, most) end

---@param from number
---@param to number
---@param share number
---@return number
function math.lerp(from, to, share) end

---@param x number
---@param from_low number
---@param from_high number
---@param to_low number
---@param to_high number
---@return number
function math.map(x, from_low, from_high, to_low, to_high) end

---@param x number
---@param y? number
---@param z? number
---@return number
function math.noise(x, y, z) end

---@param x number
---@return boolean
function math.isnan(x) end

---@param x number
---@return boolean
function math.isinf(x) end

---@param x number
---@return boolean
function math.isfinite(x) end

math.e = 2.718281828459045
math.nan = 0 / 0
math.phi = 1.618033988749895
math.sqrt2 = 1.4142135623730951
math.tau = 6.283185307179586

---@class bit32
---@field arshift fun(...: integer): integer
---@field band fun(...: integer): integer
---@field bnot fun(...: integer): integer
---@field bor fun(...: integer): integer
---@field btest fun(...: integer): boolean
---@field bxor fun(...: integer): integer
---@field byteswap fun(...: integer): integer
---@field countlz fun(...: integer): integer
---@field countrz fun(...: integer): integer
---@field extract fun(...: integer): integer
---@field lrotate fun(...: integer): integer
---@field lshift fun(...: integer): integer
---@field replace fun(...: integer): integer
---@field rrotate fun(...: integer): integer
---@field rshift fun(...: integer): integer
bit32 = {}

---@class utf8
---@field char fun(...: integer): string
---@field charpattern string
---@field codepoint fun(text: string, first?: integer, last?: integer): integer, ...
---@field codes fun(text: string): fun(): integer, integer
---@field len fun(text: string, first?: integer, last?: integer): integer?
---@field offset fun(text: string, count: integer, from?: integer): integer?
utf8 = {}
