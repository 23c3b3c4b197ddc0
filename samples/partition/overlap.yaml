# A wrong model, on purpose: one characteristic misses 0, and one overlaps at (1, 1, 1).
inputs:
  offset: {type: int, blocks: ["< 0", "> 0"]}
  a: {type: int, valid: 1..200}
  b: {type: int, valid: 1..200}
  c: {type: int, valid: 1..200}
characteristics:
  shape:
    scalene: a != b && b != c && a != c
    isosceles: a == b || b == c || a == c
    equilateral: a == b && b == c
