# Nine propositions give 54 classes, not 512: --strategy classes
inputs:
  address: {type: uint32}
  value: {type: uint8}
  mode: {type: uint8}
  default: {type: uint8}
propositions:
  address_valid: address >= 0x1000 && address < 0x8000
  address_is_a: {is: address == 0x2000, when: address_valid}
  value_valid: value <= 255
  value_is_v: {is: value == 42, when: value_valid}
  mode_valid: mode < 8
  r: {is: (mode & 4) != 0, when: mode_valid}
  w: {is: (mode & 2) != 0, when: mode_valid}
  e: {is: (mode & 1) != 0, when: mode_valid}
  default_valid: default <= 255
