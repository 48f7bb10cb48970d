import AnovaVerify.Spec
import AnovaVerify.Read.Fields
/-! The statement that a certificate makes: its `question` and its `answer`. -/
namespace AnovaVerify.Reader

/-- A later release may give a question a key that changes its meaning, so none is passed over. -/
private def knownKeys (json : Json) (known : List String) : Result Unit := do
  if let some key ← json.otherKey known then lacks "field" key

private def optional (json : Json) (key : String) (read : Reader α) : Result (Option α) :=
  json.getD key (orNull read) none

private def variables (json : Json) (most := 10000) : Result Nat := do
  let d ← json.get "d" (atLeast 1)
  limit "variables" d most
  return d

private def family : Reader Family := fun json => do
  knownKeys json ["d", "degree", "sparsity", "monomials"]
  let d ← variables json
  return { d, degree := ← optional json "degree" nat, sparsity := ← optional json "sparsity" nat
           monomials := ← optional json "monomials" (listOf (monomial d)) }

private def range : Reader (Nat × Nat) := fun json => do
  let [least, most] ← listOf nat json | reject "expected a pair"
  require (least ≤ most) "the least is above the most"
  return (least, most)

private def parity (d : Nat) : Reader Parity := fun json => do
  knownKeys json ["total", "points", "monomials"]
  return { total := (← json.get "total" (below 2)) == 1
           points := ← json.getD "points" (points d) []
           monomials := ← json.getD "monomials" (polynomial d) [] }

private def constraints : Reader Constraints := fun json => do
  knownKeys json ["kind", "d", "degree", "sparsity", "weight", "zeros", "ones", "all_of", "any_of"]
  let d ← variables json 16
  return { d, degree := ← optional json "degree" range
           sparsity := ← optional json "sparsity" range, weight := ← optional json "weight" range
           zeros := ← json.getD "zeros" (points d) [], ones := ← json.getD "ones" (points d) []
           allOf := ← json.getD "all_of" (listOf (parity d)) []
           anyOf := ← json.getD "any_of" (listOf (parity d)) [] }

private def columns (json : Json) : Result Nat := do
  let length ← json.get "length" (atLeast 1)
  limit "columns" length (2 ^ 21)
  return length

/-- Each row is a string of bits, or the columns of its ones in ascending order. -/
private def matrix (length : Nat) : Reader (List Nat) := listOf fun
  | json@(.list _) => ascending length json
  | json => bits length json

private def code : Reader Code := fun json => do
  knownKeys json
    ["kind", "length", "rows", "generator", "outside", "observables", "syndrome", "coset", "count"]
  if (← optional json "count" bool) == some true then lacks "field" "count"
  let length ← columns json
  let rows ← json.get "rows" (matrix length)
  let generator ← json.getD "generator" bool false
  let syndrome ← optional json "syndrome" (bits rows.length)
  let coset ← optional json "coset" (bits length)
  require (if generator then syndrome.isNone else coset.isNone)
    "a syndrome goes with checks, and a coset with generators"
  let variants := [
    (← optional json "outside" (matrix length)).map Words.outside,
    (← optional json "observables" (matrix length)).map .observables,
    syndrome.map fun s => .syndrome ((List.range rows.length).map s.testBit),
    coset.map .coset].reduceOption
  require (variants.length ≤ 1) "give at most one of outside, observables, syndrome and coset"
  return { length, rows, generator, words := variants.headD .nonzero }

private def cssDistance : Reader Optimum := fun json => do
  knownKeys json ["kind", "length", "hx", "hz"]
  let length ← columns json
  let hx ← json.get "hx" (matrix length)
  let hz ← json.get "hz" (matrix length)
  require (hx.all fun x => hz.all fun z => (support (x &&& z)).length % 2 == 0)
    "the checks do not commute"
  return .cssDistance length hx hz

private def minQueries : Reader Optimum := fun json => do
  knownKeys json ["kind", "family", "adaptive", "allowed", "errors"]
  let F ← json.get "family" family
  let allowed ← optional json "allowed" (points F.d)
  let errors ← json.getD "errors" nat 0
  if !(← json.getD "adaptive" bool false) then return .oneShot F allowed errors
  if errors != 0 then lacks "field" "errors"
  return .adaptive F allowed

private def noCode : Reader Decision := fun json => do
  knownKeys json ["kind", "length", "dimension", "distance", "dual_distance"]
  let n ← json.get "length" nat
  let k ← json.get "dimension" (atLeast 1)
  let distance ← json.get "distance" (atLeast 1)
  limit "columns, dimensions or ones" (max n (max k distance)) (2 ^ 21)
  let dual ← optional json "dual_distance" (between 1 n)
  require (dual = none ∨ distance % 2 = 0) "with a dual distance, the distance must be even"
  return .noCode n k distance dual

private def nameCount : Reader Nat := fun json => do
  let names := (← listOf text json).mergeSort
  require ((names.zip names.tail).all fun (a, b) => a != b) "a name is listed twice"
  return names.length

/-- Each answer is a symbol's place, in as many hexadecimal digits as the last place has. -/
private def answers (queries symbols : Nat) : Reader (Array Nat) := fun json => do
  let width := (Nat.toDigits 16 (symbols - 1)).length
  let some digits := (← text json).toList.toArray.mapM "0123456789abcdef".toList.idxOf?
    | reject "expected hexadecimal digits"
  require (digits.size = queries * width) s!"expected {queries * width} digits"
  let row := (Array.range queries).map fun q =>
    digits.foldl (16 * · + ·) 0 (q * width) (q * width + width)
  require (row.all (· < symbols)) "an answer is no symbol's place"
  return row

private def table : Reader Answers := fun json => do
  knownKeys json ["member_names", "query_names", "symbol_names", "rows"]
  let members ← json.get "member_names" nameCount
  let queries ← json.get "query_names" nameCount
  let rows ← json.get "rows" (arrayOf (answers queries (← json.get "symbol_names" nameCount)))
  require (0 < members ∧ rows.size = members) "expected at least one member, and a row for each"
  return { members, queries, rows }

private def tableQueries : Reader Optimum := fun json => do
  knownKeys json ["kind", "table", "adaptive", "errors", "repeats"]
  let T ← json.get "table" table
  let errors ← json.getD "errors" nat 0
  let repeats := (← optional json "repeats" bool) == some true && 0 < errors
  if ← json.getD "adaptive" bool false then return .tableAdaptive T errors
  return .tablePlan T errors repeats

def question : Reader (Optimum ⊕ Decision) := fun json => do
  match ← json.get "kind" text with
  | "null-weight" => return .inl (.nullWeight (← code json))
  | "css-distance" => return .inl (← cssDistance json)
  | "min-queries" => return .inl (← minQueries json)
  | "no-function" => return .inr (.noFunction (← constraints json))
  | "no-code" => return .inr (← noCode json)
  | "ball-weight" =>
    knownKeys json ["kind", "d", "ball"]
    return .inl (.ballWeight (← variables json) (← json.get "ball" nat))
  | "odd-cover" =>
    knownKeys json ["kind", "d", "sets"]
    let d ← variables json
    return .inl (.oddCover d (← json.get "sets" (polynomial d)))
  | "worst-odd-cover" =>
    knownKeys json ["kind", "d", "sets"]
    return .inl (.worstOddCover (← variables json) (← json.get "sets" (atLeast 1)))
  | "identifies" =>
    knownKeys json ["kind", "family", "points", "errors"]
    let F ← json.get "family" family
    return .inr (.identifies F (← json.get "points" (points F.d)) (← json.getD "errors" nat 0))
  | "table-queries" => return .inl (← tableQueries json)
  | "table-identifies" =>
    knownKeys json ["kind", "table", "queries", "errors"]
    let T ← json.get "table" table
    let asked ← json.get "queries" (listOf (below T.queries))
    return .inr (.tableIdentifies T asked (← json.getD "errors" nat 0))
  | kind => lacks "question" kind

def status (lower upper : Bound) : String :=
  if lower != upper then "unknown" else if lower.isSome then "optimal" else "impossible"

private def answer : Optimum ⊕ Decision → Reader Statement
  | .inl q, json => do
    json.onlyKeys ["status", "lower", "upper"]
    let lower ← json.get "lower" (orNull nat)
    let upper ← json.get "upper" (orNull nat)
    require ((← json.get "status" text) = status lower upper)
      s!"the status of these bounds is {status lower upper}"
    return .between q lower upper
  | .inr q, json => do
    json.onlyKeys ["status"]
    match ← json.get "status" text with
    | "proved" => return .proved q
    | "refuted" => return .refuted q
    | _ => reject "the status must be proved or refuted"

def statement : Reader Statement := fun json => do
  require ((← json.get "format" int) = 1) "the format must be 1"
  json.onlyKeys ["format", "question", "answer", "evidence"]
  json.get "answer" (answer (← json.get "question" question))

end AnovaVerify.Reader
