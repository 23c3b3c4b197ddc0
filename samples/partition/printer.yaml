# Blocks of 2, 3 and 2: 12 tests under --strategy all, and 5 under --strategy base
inputs:
  color: {type: bool}
  paper: {values: [a4, letter, photo]}
  sides: {values: [one, two]}
