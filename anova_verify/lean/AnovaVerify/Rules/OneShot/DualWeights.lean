import AnovaVerify.Rules.Queries.Lists
namespace AnovaVerify.OneShot

/-- A leaf has numbers of differences, each with its weight. -/
inductive Cases where
  | leaf (rows : List (Nat × Nat))
  | split (point : Nat) (asked omitted : Cases)

/-- Reads one tree from the front of a list in preorder. -/
def readCases (usable : Array Nat) (differences : Nat) :
    (room : Nat) → List Json → Result (Cases × List Json)
  | 0, _ => lacks "limit" "too many splits on a branch"
  | _, [] => reject "a node is missing"
  | room + 1, node :: rest => do
    if let some point ← node.get? "point" (.below usable.size) then
      let (asked, rest) ← readCases usable differences room rest
      let (omitted, rest) ← readCases usable differences room rest
      return (.split usable[point]! asked omitted, rest)
    let rows ← node.get "rows" (.listOf .nat)
    let weights ← node.get "weights" (.listOf (.between 0 (2 ^ 36)))
    require (rows.length = weights.length ∧ rows.length ≤ differences) "a leaf's lists are too long"
    return (.leaf (rows.zip weights), rest)

/-- The weight of the rows whose differences are 1 at a point, where they have these values. -/
def load (values : Array Bool) (rows : List (Nat × Nat)) : Nat :=
  rows.foldl (fun sum (row, weight) => if values[row]! then sum + weight else sum) 0

structure Dual where
  /-- Each usable point, with the value of each difference there. -/
  points : List (Nat × Array Bool)
  differences : Nat
  errors : Nat
  scale : Nat
  bound : Nat

/-- The least that a point can cost a plan that agrees with the branch. -/
def leastCost (asked omitted : List Nat) (x : Nat) (cost : Int) : Int :=
  if x ∈ asked then cost else if x ∈ omitted then 0 else min cost 0

def Dual.holds (D : Dual) (asked omitted : List Nat) : Cases → Bool
  | .split x yes no =>
    x ∉ asked && x ∉ omitted && D.holds (x :: asked) omitted yes && D.holds asked (x :: omitted) no
  | .leaf rows =>
    let costs := D.points.map fun p => leastCost asked omitted p.1 (D.scale - load p.2 rows)
    rows.all (·.1 < D.differences) &&
      (D.scale * D.bound : Nat) < D.scale + ((2 * D.errors + 1) * (rows.map (·.2)).sum : Nat) + costs.sum

def Dual.of (usable : List Nat) (differences : List Poly) (errors scale bound : Nat) : Dual :=
  ⟨usable.map fun x => (x, (differences.map (value · x)).toArray), differences.length, errors, scale, bound⟩

def dualWeights (F : Family) (allowed : Option (List Nat)) (errors : Nat) : Rule Bound :=
  fun proof => do
  let bound ← proof.get "bound" .nat
  let scale ← proof.get "scale" (.between 1 (2 ^ 20))
  let usable ← usablePoints F.d allowed
  let differences ← readDifferences F proof
  limit "values of differences" (differences.length * usable.length) (2 ^ 25)
  let nodes ← proof.get "tree" (.listOf .json)
  let read ← readCases usable.toArray differences.length 1001 nodes
  require read.2.isEmpty "a node is left over"
  require ((Dual.of usable differences errors scale bound).holds [] [] read.1)
    "a leaf does not reach the bound, or a point is split on twice"
  return some bound

end AnovaVerify.OneShot
