import AnovaVerify.Rules.Queries.Lists
import Std.Data.HashMap.Basic
/-! The members and points that an adversary's steps number, and the bounds known for its states. -/
namespace AnovaVerify.Adaptive

/-- Each union of `found` with some of the monomials. -/
def unions (found : List Nat) : List Nat → Result (List Nat)
  | [] => pure found
  | m :: rest => do
    limit "unions of monomials" found.length (2 ^ 14)
    unions (rising (found ++ found.map (· ||| m))) rest

/-- The points that stand for all usable ones, by their count of zeros and then in dictionary order. -/
def gamePoints (F : Family) (allowed : Option (List Nat)) : Result (List Nat) := do
  let points ← if allowed.isSome then usablePoints F.d allowed else unions [0] F.terms
  let le (a b : Nat × Nat) := a.1 < b.1 || a.1 == b.1 && dictionaryLe b.2 a.2
  return ((points.map fun x => (zeros F.d x, x)).mergeSort le).map (·.2)

/-- The members by their count of terms, and then in dictionary order of their terms' places. -/
def gameMembers (F : Family) : List Poly :=
  let terms := standardOrder F.d F.terms
  let keyed := F.members.map fun f => (f.length :: (f.map terms.idxOf).mergeSort, f)
  (keyed.mergeSort fun a b => a.1 ≤ b.1).map (·.2)

/-- The members that give these answers. -/
def stateOf (members : List Poly) (given : List (Nat × Bool)) : List Poly :=
  members.filter fun f => given.all fun (x, v) => value f x == v

/-- The bounds that steps have raised. -/
abbrev Known := Std.HashMap (List Poly) Bound

def Known.bound (known : Known) (state : List Poly) : Bound :=
  known[state]?.getD (some (ceilLog state.length))

def larger : Bound → Bound → Bound
  | some a, some b => some (max a b)
  | _, _ => none

end AnovaVerify.Adaptive
