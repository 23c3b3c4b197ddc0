# Most of what a model can say: logicov partition shipping.yaml
inputs:
  weight:
    type: float
    valid: 0.1..30
    error: bad weight
    blocks:
      letter: {is: "<= 0.5", expect: flat rate, reason: fits a letterbox}
      parcel: {is: "> 0.5", expect: by weight}
  express: {type: bool}
  country: {values: [no, se, us], invalid: [aq]}
  zip: {type: string, length: 5, chars: 0-9, when: country == us}
  coupon: {type: int, valid: 1..99, invalid: [13], optional: true}
  item: {type: int, valid: 1..999}
  basket: {type: array, length: 0..20, element: item}
characteristics:
  load:
    when: express
    blocks:
      light: weight * len(basket) <= 100
      heavy: {is: weight * len(basket) > 100, error: too heavy to fly}
constraints:
  - country == us -> express
base: {country: se, express: false, weight: parcel}
