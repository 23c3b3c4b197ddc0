# Of 16 combinations of these four, 4 are feasible: --strategy classes
inputs:
  a: {type: int}
  b: {type: int}
  c: {type: int}
propositions:
  invalid: a <= 0 || b <= 0 || c <= 0 || a + b <= c || a + c <= b || b + c <= a
  scalene: not invalid && a != b && b != c && a != c
  isosceles: not invalid && (a == b || b == c || a == c)
  equilateral: not invalid && a == b && b == c
