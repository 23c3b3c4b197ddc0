-- About half a second of mixed work: calls, tables, strings, sorting, coroutines and garbage.
local seed = 42
local function random(limit)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return seed // 65536 % limit + 1
end

local function tree(depth)
  if depth == 0 then return {} end
  return { tree(depth - 1), tree(depth - 1) }
end

local function size(node)
  return node[1] and 1 + size(node[1]) + size(node[2]) or 1
end

local function words(count)
  local list = {}
  for i = 1, count do
    list[i] = string.char(96 + random(26), 96 + random(26), 96 + random(6)):rep(random(3))
  end
  return table.concat(list, " ")
end

local function commonest(text)
  local counts, keys = {}, {}
  for word in text:gmatch("%a+") do
    if not counts[word] then keys[#keys + 1] = word end
    counts[word] = (counts[word] or 0) + 1
  end
  table.sort(keys, function(a, b) return counts[a] > counts[b] or counts[a] == counts[b] and a < b end)
  return keys[1], #keys, #text:gsub("(%a)%1", string.upper)
end

local function primes(limit)
  return coroutine.wrap(function()
    local composite = {}
    for n = 2, limit do
      if not composite[n] then
        coroutine.yield(n)
        for multiple = n * n, limit, n do composite[multiple] = true end
      end
    end
  end)
end

local Vector = {}
Vector.__index = Vector
Vector.__add = function(a, b) return setmetatable({ x = a.x + b.x, y = a.y + b.y }, Vector) end
function Vector:length() return math.sqrt(self.x ^ 2 + self.y ^ 2) end

local function walk(steps)
  local place = setmetatable({ x = 0, y = 0 }, Vector)
  for _ = 1, steps do place = place + { x = random(3) - 2, y = random(3) - 2 } end
  return ("%.3f"):format(place:length())
end

local function compile(count)
  local sum = 0
  for i = 1, count do
    sum = sum + load(("local n = ... if n > %d and n %% 2 == 0 then return n end return -1"):format(i % 9))(i)
  end
  return sum
end

local nodes, last = 0, 0
for _ = 1, 16 do nodes = nodes + size(tree(13)) end
for prime in primes(500000) do last = prime end
print(nodes, last, walk(200000), compile(15000), commonest(words(120000)))
print(pcall(error, "caught"))
