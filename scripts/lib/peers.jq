# Compares logicov's report with gcov's or llvm-cov's JSON. Both sides become entries of the form
#     {file, function, first, last, score: {paired: [for each clause], met}}
# and each entry gets one line: its class, its place and the two scores.

def file_name: sub(".*/"; "");

def is_judged: test("(^|/)tests?/|all\\.c$") | not;

def paired: [.clauses[] | .pair != null and all(.pair[]; . != null)];

def our_entries(score):
  [.predicates[] | select(.file | is_judged)
   | {file: (.file | file_name), function, first: .line, last: .end_line, score: score,
      text, formula, kind, clauses, constants, observed}];

def gcov_entries:
  [.[].files[] | select(.file | is_judged) | (.file | file_name) as $file
   | .lines[] | . as $line | .conditions[] | (.not_covered_true + .not_covered_false) as $open
   | {file: $file, function: $line.function_name, first: $line.line_number, last: $line.line_number,
      score: {paired: [range(.count / 2) | IN($open[]) | not], met: .covered}}];

# A decision in a macro's body has the definition's lines, so it may be anywhere in the function.
def llvm_entries:
  [.[0].data[0].functions[] | select(.filenames[0] | is_judged) | . as $function
   | .regions[0] as [$top, $_, $bottom]
   | .mcdc_records[] | (.[0] >= $top and .[0] <= $bottom) as $inside
   | {file: ($function.filenames[0] | file_name), function: ($function.name | sub(".*:"; "")),
      first: (if $inside then .[0] else $top end), last: (if $inside then .[2] else $bottom end),
      score: {paired: last}}];

def clause_count($entry): $entry.score.paired | length;

def has_strict_operator: .ours.formula | test(" (==|!=|\\^|&|\\|) ");

def near($other; $lines): .first <= $other.last + $lines and $other.first <= .last + $lines;

# Pairs off entries at most $lines apart for which `fits` holds of {ours, theirs}.
def pair_off($lines; fits):
  reduce .ours[] as $ours (.ours = [];
    ([.theirs | to_entries[] | select(.value | near($ours; $lines) and ({ours: $ours, theirs: .} | fits))]
     | first) as $found
    | if $found then .pairs += [{ours: $ours, theirs: $found.value}] | del(.theirs[$found.key])
      else .ours += [$ours] end);

def pairs($ours; $theirs):
  ($ours | map({ours: .})) + ($theirs | map({theirs: .}))
  | group_by((.ours // .theirs) | [.file, .function])[]
  | {ours: map(.ours // empty), theirs: map(.theirs // empty), pairs: []}
  | pair_off(0; .ours.score == .theirs.score)
  # gcov puts a ?: on some line of its statement.
  | pair_off(4; .ours.kind == "?:" and .ours.score == .theirs.score)
  | pair_off(0; clause_count(.ours) == clause_count(.theirs))
  | pair_off(1; clause_count(.ours) > 1)
  # What is one predicate here is several decisions to a compiler.
  | [.pairs[] | select(has_strict_operator) | .ours] as $joined
  | .theirs |= map(. as $part | select(any($joined[]; near($part; 0)) | not))
  | .pairs[], {ours: .ours[]}, {theirs: .theirs[]};

def line(class):
  (.ours // .theirs) as $entry
  | [if .ours.score == .theirs.score then "agree" else first(class, "UNEXPLAINED") end,
     "\($entry.file):\($entry.first)", .ours.text, (.ours.score, .theirs.score | tojson)]
  | @tsv;

def gcov_class:
  if .ours and .theirs then
    if has_strict_operator then "Boolean operands of == != ^ & | are clauses"
    elif (.ours.constants | length) > 0 and .ours.score.met == .theirs.score.met then
      "a clause that a constant blocks, which GCC drops"
    else empty end
  elif .ours == null then empty
  elif .ours.text | test("> ULONG_MAX$|== \\(z_off_t\\)") then "a comparison that its types decide, which GCC drops"
  elif .ours.function == "fill_window" and .ours.observed == [] then "under a constant test, which GCC drops"
  elif .ours.kind == "?:" and clause_count(.ours) == 1 then "a ?: that GCC turns into min, max or arithmetic"
  else empty end;

def llvm_class:
  if .ours and .theirs then
    if has_strict_operator then "Boolean operands of == != ^ & | are clauses"
    elif any(.ours.clauses[]; .macro) and (.ours.score.paired | sort) == (.theirs.score.paired | sort) then
      "agree, but Clang numbers a macro's clauses in another order"
    elif (.ours.score.paired + [.ours.constants[] | false] | sort) == (.theirs.score.paired | sort) then
      "a constant, which Clang lists as a condition"
    else empty end
  elif .ours == null then empty
  elif clause_count(.ours) == 1 then "one clause, which Clang does not count"
  elif .ours.formula | contains("!(") then "!(...) inside && or ||, which Clang refuses"
  else empty end;

def compare_with_gcov($report; $gcov):
  pairs($report | our_entries({paired: paired, met: .coverage.cacc.met});
        $gcov | gcov_entries)
  | line(gcov_class);

def compare_with_llvm($report; $export):
  pairs($report | our_entries({paired: paired}); $export | llvm_entries)
  | line(llvm_class);
