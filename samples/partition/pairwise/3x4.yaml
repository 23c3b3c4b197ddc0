# 3^4 (values^inputs): --strategy pairwise
inputs:
  p1: [0, 1, 2]
  p2: [0, 1, 2]
  p3: [0, 1, 2]
  p4: [0, 1, 2]
