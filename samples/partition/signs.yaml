# Three sides, by sign: 27 tests under --strategy all
inputs:
  a: {type: int, blocks: {negative: "< 0", zero: 0, positive: "> 0"}}
  b: {type: int, blocks: {negative: "< 0", zero: 0, positive: "> 0"}}
  c: {type: int, blocks: {negative: "< 0", zero: 0, positive: "> 0"}}
