# One proposition implies the other, so there are 3 classes: --strategy classes
inputs:
  x: {type: int}
propositions:
  - x > 10
  - x > 5
