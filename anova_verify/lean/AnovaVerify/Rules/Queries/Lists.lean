import AnovaVerify.Rule
import AnovaVerify.Rules.Families
/-! The lists that rules make from a family, each within a limit. -/
namespace AnovaVerify

/-- Whether `n` is below the bound. -/
def Bound.Above (bound : Bound) (n : Nat) : Prop := ∀ b ∈ bound, n < b

instance (bound : Bound) (n : Nat) : Decidable (bound.Above n) := by
  unfold Bound.Above; infer_instance

/-- Dictionary order of sets of one size: the first place where they differ is in `a`. -/
def dictionaryLe (a b : Nat) : Bool :=
  let upToFirst := (a ^^^ b) ^^^ ((a ^^^ b) - 1)
  b &&& upToFirst ≤ a &&& upToFirst

/-- By size, and then in dictionary order. -/
def standardOrder (d : Nat) (sets : List Nat) : List Nat :=
  let le (a b : Nat × Nat) := a.1 < b.1 || a.1 == b.1 && dictionaryLe a.2 b.2
  ((sets.map fun m => (ones d m, m)).mergeSort le).map (·.2)

/-- The allowed monomials in the standard order. -/
def Family.standardTerms (F : Family) : Result (List Nat) := do
  limit "monomials" F.termCount (2 ^ 20)
  return standardOrder F.d F.terms

/-- Gives no verdict on a family of more than `most` members. -/
def Family.limitMembers (F : Family) (most : Nat) : Result Unit := do
  limit "monomials" F.termCount (2 ^ 20)
  limit "terms of a member" F.most 64
  limit "members" F.memberCount most

/-- The usable points, in the order in which proofs number them. -/
def usablePoints (d : Nat) : Option (List Nat) → Result (List Nat)
  | some listed => pure (((rising listed).filter (· < 2 ^ d)).mergeSort fun a b => dictionaryLe b a)
  | none => do
    limit "variables where all points are listed" d 16
    return List.range (2 ^ d)

/-- Whether each element of one rising list is in another. -/
def allAmong (wanted listed : List Nat) : Bool := (rising wanted).isSublist listed

def allUsable (d : Nat) (allowed : Option (List Nat)) (points : List Nat) : Bool :=
  points.all (· < 2 ^ d) && allowed.all fun listed => allAmong points (rising listed)

def Reader.member (F : Family) : Reader Poly := fun json => do
  let f ← Reader.polynomial F.d json
  require (F.Member f) "it is no member of the family"
  return f

/-- The field `differences`. -/
def readDifferences (F : Family) (proof : Json) : Result (List Poly) := do
  let differences ← proof.get "differences" (.listOf (.polynomial F.d))
  require (∀ f ∈ differences, F.Difference f) "a listed difference is no sum of two members"
  return differences

end AnovaVerify
