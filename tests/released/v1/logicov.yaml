version: 1
thresholds:
  - cacc: 50
allow: [failed-run]
excuses:
  - {path: src/door.c, line: 3, clause: guest, reason: no guests yet}
