import AnovaVerify.Read.Packed
import AnovaVerify.Rules.Queries.Renaming
import AnovaVerify.Rules.Adaptive.States
namespace AnovaVerify.Adaptive

/-- Given `first`, a learner must ask a point where each of the others differs from it. -/
def disjointStep (points : List Nat) (state : List Poly) (first : Poly) (others : List Poly) :
    Result Bound := do
  require (first ∈ state ∧ ∀ f ∈ others, f ∈ state ∧ f ≠ first) "a member is not in the state"
  require (∀ x ∈ points, (others.countP fun f => value f x != value first x) ≤ 1)
    "two members differ from the first at the same point"
  return if ∃ f ∈ others, ∀ x ∈ points, value f x = value first x then none else some others.length

/-- The queries that remain if the adversary answers `x` with the larger bound. -/
def afterAsking (known : Known) (state : List Poly) (x : Nat) : Bound :=
  let yes := state.filter (value · x)
  if yes.length = 0 ∨ yes.length = state.length then none
  else larger (known.bound yes) (known.bound (state.filter (!value · x)))

def splitStep (points : List Nat) (known : Known) (state : List Poly) : Bound :=
  if state.length < 2 then some 0 else (points.filterMap (afterAsking known state)).min?.map (· + 1)

structure Step where
  given : List (Nat × Bool)
  members : List Poly
  symmetry : Array Nat

def readSteps (points : Array Nat) (members : Array Poly) (proof : Json) : Result (List Step) := do
  let sizes ← proof.get "sizes" .packedNats
  let numbers ← proof.get "numbers" .packedNats
  require (sizes.size % 3 = 0 ∧ sizes.sum = numbers.size) "the sizes do not fit the numbers"
  let mut steps := #[]
  let mut start := 0
  for i in [0 : sizes.size : 3] do
    let given := (numbers.extract start (start + sizes[i]!)).toList
    start := start + sizes[i]!
    let listed := (numbers.extract start (start + sizes[i + 1]!)).toList
    start := start + sizes[i + 1]!
    let symmetry := numbers.extract start (start + sizes[i + 2]!)
    start := start + sizes[i + 2]!
    require (distinct given ∧ given.all (· < 2 * points.size)) "an answer is unknown or listed twice"
    require (distinct listed ∧ listed.all (· < members.size)) "a member is unknown or listed twice"
    steps := steps.push ⟨given.map fun a => (points[a / 2]!, a % 2 == 1), listed.map (members[·]!), symmetry⟩
  return steps.toList

def stepBound (F : Family) (allowed : Option (List Nat)) (points : List Nat) (members : List Poly)
    (known : Known) (step : Step) (state : List Poly) : Result Bound :=
  match step.members with
  | first :: others => disjointStep points state first others
  | [] =>
    if step.symmetry.isEmpty then pure (splitStep points known state) else do
      checkSymmetry F allowed step.symmetry
      return known.bound (stateOf members (step.given.map fun (x, v) => (rename F.d step.symmetry x, v)))

def play (F : Family) (allowed : Option (List Nat)) (points : List Nat) (members : List Poly)
    (known : Known) : List Step → Result Bound
  | [] => pure (known.bound members)
  | step :: rest => do
    let state := stateOf members step.given
    let bound ← stepBound F allowed points members known step state
    play F allowed points members (known.insert state (larger (known.bound state) bound)) rest

def adversary (F : Family) (allowed : Option (List Nat)) : Rule Bound := fun proof => do
  F.limitMembers (2 ^ 24)
  let points ← gamePoints F allowed
  let members := gameMembers F
  play F allowed points members {} (← readSteps points.toArray members.toArray proof)

end AnovaVerify.Adaptive
