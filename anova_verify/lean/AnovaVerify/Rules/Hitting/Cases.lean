import AnovaVerify.Rules.Codes.Symmetry
/-! Trees of cases for a hitting set. A plan says how often each of `width` queries is asked. -/
namespace AnovaVerify.Hitting
open Codes (tabulate orbits)

def total (width : Nat) (f : Nat → Nat) : Nat := ((List.range width).map f).sum

/-- A plan asks no query more than `copies` times, and meets each row `demand` times. -/
structure Problem where
  width : Nat
  copies : Nat
  demand : Nat
  rows : Array (List Nat)

/-- The plans that ask each query `q` from `least[q]` to `most[q]` times. -/
structure Case where
  least : Array Nat
  most : Array Nat

def Problem.first (P : Problem) : Case :=
  ⟨tabulate P.width fun _ => 0, tabulate P.width fun _ => P.copies⟩

def Case.raise (width : Nat) (c : Case) (q : Nat) : Case :=
  ⟨tabulate width fun p => if p = q then c.least[p]! + 1 else c.least[p]!, c.most⟩

def Case.freeze (width : Nat) (c : Case) (frozen : Nat → Bool) : Case :=
  ⟨c.least, tabulate width fun p => if frozen p then c.least[p]! else c.most[p]!⟩

def permutes (n : Nat) (p : Array Nat) : Bool :=
  p.size == n && ((List.range n).map (p[·]!)).mergeSort == List.range n

def inverse (p : Array Nat) : Array Nat := p.size.fold (fun j _ found => found.set! p[j]! j) p

/-- Either `q` is asked more than it must be, or no query of its orbit is. -/
def Case.split (width : Nat) (c : Case) (q : Nat) (used : List (Array Nat)) :
    Result (List Case) := do
  require (c.least[q]! < c.most[q]!) "cannot split here"
  require (∀ s ∈ used, ∀ p ∈ List.range width,
    c.least[s[p]!]! = c.least[p]! ∧ c.most[s[p]!]! = c.most[p]!)
    "a symmetry does not keep this case"
  let pairs := used.map fun s => (s, inverse s)
  let (names, steps) := orbits width (· == q) (pairs.map (·.2))
  require (∀ p ∈ List.range width, names[p]! = q → p = q ∨ ∃ pair ∈ pairs, let before := pair.2[p]!
    before < width ∧ pair.1[before]! = p ∧ names[before]! = q ∧ steps[before]! < steps[p]!)
    "the orbit is wrong"
  return [c.raise width q, c.freeze width (names[·]! == q)]

def usedSymmetries (symmetries : List (Array Nat)) (node : Json) : Result (List (Array Nat)) := do
  return (← node.getD "under" (.listOf (.below symmetries.length)) []).filterMap (symmetries[·]?)

/-- The leaves of the tree, each with its case. -/
def leaves (width : Nat) (symmetries : List (Array Nat)) (found : List (Json × Case)) :
    List Json → List Case → Result (List (Json × Case))
  | [], [] => pure found
  | [], _ :: _ => reject "a branch of the tree is missing"
  | _ :: _, [] => reject "the tree is already complete"
  | node :: nodes, c :: waiting => do
    match ← node.get? "point" (.below width) with
    | none => leaves width symmetries ((node, c) :: found) nodes waiting
    | some q =>
      let branches ← c.split width q (← usedSymmetries symmetries node)
      leaves width symmetries found nodes (branches ++ waiting)

/-- Accepts if `test` accepts each leaf of the proof's tree. -/
def Problem.byCases (P : Problem) (symmetries : List (Array Nat)) (proof : Json)
    (test : Json → Case → Result Unit) : Result Unit := do
  let found ← leaves P.width symmetries [] (← proof.get "tree" (.listOf .json)) [P.first]
  (found.map fun (node, c) => Task.spawn (fun _ => test node c) .max).forM (·.get)

end AnovaVerify.Hitting
