import AnovaVerify.Rules.Columns.Generated
import AnovaVerify.Rules.Columns.Plain
namespace AnovaVerify.OneShot

open Columns

/-- The allowed monomials in these variables. -/
def termsIn (F : Family) (variables : List Nat) : Result (List Nat) := do
  if F.monomials.isSome then return F.terms.filter (covers (ofSupport variables))
  limit "monomials in a column search" (volume variables.length (F.degree.getD F.d + 1)) 4096
  return combinations (· ||| ·) 0 (variables.map (2 ^ ·)) (F.degree.getD F.d)

/-- The `higher` with which the variables generate exactly these monomials, if there is one. -/
def symmetricShape (F : Family) (terms generators : List Nat) : Option (Option Nat) :=
  let degree := polyDegree F.d terms
  if F.most = 0 then none
  else if rising terms = rising generators then some none
  else if 0 < degree ∧ terms.length = volume generators.length (degree + 1) then some (some (degree - 1))
  else none

/-- The points that the rows of an admissible solution must be among, where the rule heeds them. -/
def heeded (d : Nat) (allowed : Option (List Nat)) (variables : Nat) (linear : Bool) : Option (List Nat) :=
  (allowed.map (·.filter (· < 2 ^ d))).filter fun points => !points.isEmpty && variables ≤ 8 && !linear

/-- The bounds of `halves` must be proved, though this search makes no use of them. -/
def halves (sub : Checker) (shape : Option (Option Nat)) (variables most : Nat) : Rule Unit := fun proof => do
  let some (some degree) := shape | reject "the family is linear, or not symmetric"
  require (2 ≤ variables) "there is one variable"
  for (key, sparsity) in [("ones", most), ("zeros", most / 2)] do
    let _ ← proof.get key (sub.lower (.oneShot { d := variables - 1, degree, sparsity } none 0))

def columnSearch (sub : Checker) (F : Family) (allowed : Option (List Nat)) (errors : Nat) : Rule Bound :=
  fun proof => do
  let n ← proof.get "queries" (.atLeast 1)
  let variables ← proof.get "variables" (.listOf (.below F.d))
  require (variables ≠ [] ∧ distinct variables) "expected one or more distinct variables"
  limit "rows in a column search" n 20
  limit "columns in a column search" variables.length 64
  let terms ← termsIn F variables
  require (DistinctTerms F terms) "the monomials are not the family's"
  let generators := variables.map (2 ^ ·)
  let shape := symmetricShape F terms generators
  let _ ← proof.get? "halves" (halves sub shape variables.length (min F.most terms.length))
  let points := heeded F.d allowed variables.length (shape == some none)
  require (tooMany F n terms || shape.any (generatedImpossible F n generators) ||
      (shape.isNone || points.isSome) && plainImpossible n F.most points terms variables)
    "there is an admissible solution"
  return some (n + 1 + 2 * errors)

end AnovaVerify.OneShot
