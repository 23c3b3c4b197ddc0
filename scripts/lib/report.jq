# Questions about logicov's JSON report.

# How many proofs an observed vector has shown to be wrong.
def overruled: [.. | objects | select(.overruled == true)] | length;
