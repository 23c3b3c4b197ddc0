# Questions about logicov's JSON report.

# How many proofs an observed vector has shown to be wrong.
def overruled: [.. | objects | select(.overruled == true)] | length;

# "N of M": the listed tests with no call that have a value, or "is non-NULL", for all they read.
def concrete_inputs:
    [.predicates[] | .text as $text | .tests[]
        | select(if .inputs then all(.inputs[]; startswith("returns ") | not)
                 else $text | test("\\w\\(") | not end)
        | .inputs != null and all(.inputs[]; . == "is non-NULL" or (startswith("is ") | not))]
    | "\(map(select(.)) | length) of \(length)";
