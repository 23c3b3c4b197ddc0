# Two base choices: 14 tests under --strategy multiple-base
inputs:
  a: {values: [-1, 0, 1, 2]}
  b: {values: [-1, 0, 1, 2]}
  c: {values: [-1, 0, 1, 2]}
base:
  - {a: 2, b: 2, c: 2}
  - {a: 1, b: 1, c: 1}
