# Independent propositions give 4 classes: logicov partition reactor.yaml --strategy classes
inputs:
  temperature: {type: float}
  pressure: {type: float}
propositions:
  - temperature > 100
  - pressure < 50
