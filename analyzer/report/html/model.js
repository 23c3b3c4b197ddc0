// The report's data, and sums over it. html_overview.c and html_predicates.c write it.

function embedded(id) {
  return document.getElementById(id)?.content.textContent;
}

const { overview: report, states, predicates: records } = JSON.parse(embedded("report"));

function readSpan([line, column, endLine, endColumn]) {
  return { line, column, endLine, endColumn };
}

function readLeaf([span, text, macro]) {
  return { text, macro, ...readSpan(span) };
}

function readPredicate([state, kind, span, name, text, macro, clauses, extra], index) {
  return {
    index,
    kind,
    text,
    macro,
    extra,
    ...readSpan(span),
    state: states[state],
    function: name,
    clauses: clauses.map(readLeaf),
  };
}

const predicates = records.map(readPredicate);
const files = report.files.map((file, index) => ({
  ...file,
  index,
  predicates: predicates.slice(file.first, file.first + file.count),
}));
const fileByPath = new Map(files.map((file) => [file.path, file]));
for (const file of files) {
  for (const predicate of file.predicates) predicate.file = file;
}

const criteria = report.criteria;
// An index into `criteria`. The address sets it.
let criterion = 0;

function scored(predicate) {
  return predicate.state.criteria[criterion];
}

// For each criterion, the sum of the predicates' tallies.
function coverageOf(list) {
  return criteria.map((_, index) => {
    const sum = { met: 0, total: 0, infeasible: 0, excused: 0, not_measured: 0 };
    for (const predicate of list) {
      const tally = predicate.state.criteria[index].tally;
      sum.met += tally.met;
      sum.total += tally.total;
      sum.infeasible += tally.infeasible;
      sum.excused += tally.excused;
      sum.not_measured += tally.not_measured ?? 0;
    }
    return sum;
  });
}

const summary = coverageOf(predicates);

function missing(tally) {
  return tally.total - tally.met;
}

// Rounded down, so that 100% means all.
function percent(tally) {
  if (!tally.total) return tally.not_measured ? "n/a" : "–";
  const permille = Math.min(
    Math.floor((tally.met * 1000) / tally.total),
    missing(tally) ? 999 : 1000,
  );
  return `${(permille / 10).toFixed(1)}%`;
}

function stateOfTally(tally) {
  if (missing(tally)) return !report.measured ? "planned" : tally.met ? "partial" : "unmet";
  if (tally.not_measured) return "unknown";
  if (tally.excused) return "excused";
  return tally.met ? "met" : "infeasible";
}

// A clause's requirements as false and as true, each as [state, vector].
function requirementsOf(predicate, clause) {
  if (!criteria[criterion].per_clause) return [];
  return scored(predicate).requirements.slice(2 * clause, 2 * clause + 2);
}

// The joint state of some clauses, each as { predicate, clause }.
function stateOfClauses(members) {
  const tally = { met: 0, total: 0, infeasible: 0, excused: 0 };
  for (const { predicate, clause } of members) {
    const requirements = requirementsOf(predicate, clause);
    if (!requirements.length)
      return stateOfTally(coverageOf(members.map((m) => m.predicate))[criterion]);
    for (const [state] of requirements) {
      if (state !== "unmet") tally[state]++;
      if (state === "met" || state === "unmet") tally.total++;
    }
  }
  // An outcome that cannot occur is worth seeing, even where the other was met.
  const state = stateOfTally(tally);
  return state === "met" && tally.infeasible ? "infeasible" : state;
}

function isGap(predicate) {
  const tally = scored(predicate).tally;
  return missing(tally) > 0 || tally.not_measured > 0;
}

function hasFindings(predicate) {
  return (
    predicate.extra.findings?.length > 0 ||
    (predicate.extra.impossible ?? []).some((proof) => proof.overruled)
  );
}

function folderOf(path) {
  return path.slice(0, path.lastIndexOf("/") + 1) || "./";
}

// A Map from each key other than null to the items that have it.
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (key === null) continue;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

function letterOf(clause) {
  const last = String.fromCharCode(97 + (clause % 26));
  return clause < 26 ? last : letterOf(Math.floor(clause / 26) - 1) + last;
}
