import AnovaVerify.Rules.Codes.Linear
/-! One form for every question that asks for a vector of one subspace outside another. -/
namespace AnovaVerify.Codes

/-- A word is a set of columns whose syndromes sum to zero, and whose flips do not. -/
structure Space where
  length : Nat
  syndrome : Nat → Nat
  flips : Nat → Nat

/-- Columns that sum to zero just on the span of the rows. -/
def spanColumns (n : Nat) (rows : List Nat) : Result (Array Nat) := do
  let basis := echelon 0 rows
  require (rows.all (reduce · basis == 0)) "the elimination failed"
  return tabulate n fun j => reduce (unit j) basis

/-- Columns that sum to zero just on the code. -/
def syndromes (c : Code) : Result (Array Nat) :=
  if c.generator then spanColumns c.length c.rows else pure (transpose c.length c.rows)

def Space.of (c : Code) : Result Space := do
  let columns ← syndromes c
  let withFlips (flips : Array Nat) : Space := ⟨c.length, (columns[·]!), (flips[·]!)⟩
  match c.words with
  | .nonzero => return ⟨c.length, (columns[·]!), unit⟩
  | .outside rows => withFlips <$> spanColumns c.length rows
  | .observables rows => return withFlips (transpose c.length rows)
  | _ => reject "this rule handles no syndrome and no coset"

/-- Whether each word is also one for these other syndromes and flips. -/
def Space.carries (S : Space) (syndrome flips : Nat → Nat) : Bool :=
  determines S.length S.syndrome syndrome &&
    (same S.length flips S.flips ||
      let low := height S.length flips
      determines S.length (fun j => syndrome j <<< low ^^^ flips j) S.flips)

/-- A number that divides the weight of every word. -/
def Space.divisor (S : Space) : Nat :=
  let n := S.length
  if !determines n S.syndrome fun _ => 1 then 1
  else
    let basis := (clear n S.syndrome unit (List.range n)).toList.filter (· != 0)
    if basis.all (weight n · % 4 == 0) &&
      basis.all fun a => basis.all fun b => weight n (a &&& b) % 2 == 0
    then 4 else 2

/-- A rule that rules out the words below its `weight`. `ruleOut` gets the most that they weigh.
Past `longest` columns the divisor, which takes an elimination, is not worth finding. -/
def enumeration (c : Code) (longest : Nat) (ruleOut : Space → Nat → Rule Unit) : Rule Bound :=
  fun proof => do
    let bound ← proof.get "weight" (.between 1 c.length)
    let S ← Space.of c
    let divisor := if c.length ≤ longest then S.divisor else 1
    ruleOut S ((bound - 1) / divisor * divisor) proof
    return some bound

end AnovaVerify.Codes
