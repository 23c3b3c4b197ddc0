# A sign-up form, as a black box: logicov partition signup.yaml
inputs:
  os:   {values: [linux, mac, rtos]}
  age:  {type: int, valid: 13..120}
  name: {type: string, length: 1..255, chars: "A-Za-z0-9._-"}
constraints:
  - "os == rtos -> age >= 18"
