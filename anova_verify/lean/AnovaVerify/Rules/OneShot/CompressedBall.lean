import AnovaVerify.Rules.Codes.Bch
import AnovaVerify.Rules.Queries.Answers
import AnovaVerify.Rules.Queries.Lists
/-! The rule `compressed-ball`. It builds the checks of a BCH code, and has the rule `bch` confirm them. -/
namespace AnovaVerify.OneShot

/-- The largest degree of an allowed monomial. -/
def topDegree (F : Family) : Nat :=
  if F.monomials.isSome then polyDegree F.d F.terms else min (F.degree.getD F.d) F.d

/-- The number of distinct values of j · 2^i modulo 2^m − 1, for odd j below `2 * w`. -/
def rootCount (m w : Nat) : Nat :=
  (rising ((List.range w).flatMap fun j => (List.range m).map fun i => (2 * j + 1) * 2 ^ i % (2 ^ m - 1))).length

/-- An irreducible polynomial of each degree from 2 to 14. -/
def modulusOf (m : Nat) : Nat := #[7, 11, 19, 37, 67, 131, 285, 529, 1033, 2053, 4179, 8219, 17475][m - 2]!

/-- A basis of the rows that hold the bits of the odd powers of the locators 1 to `d`. -/
def bchChecks (d m w : Nat) : List Nat := Id.run do
  let mul := Codes.times (modulusOf m) m m
  let mut powers := Array.range' 1 d
  let squares := powers.map fun a => mul a a
  let mut basis : Array Nat := #[]
  for _ in [0 : w] do
    for bit in [0 : m] do
      let row := basis.foldl (fun row known => min row (row ^^^ known)) (maskOf (·.testBit bit) powers)
      if row != 0 then basis := basis.push row
    powers := Array.zipWith mul powers squares
  return basis.toList

def compressedBall (sub : Checker) (F : Family) (allowed : Option (List Nat)) (errors : Nat) : Rule Nat :=
  fun _ => do
  require (allowed = none ∧ errors = 0) "it handles neither allowed points nor errors"
  let w := topDegree F * F.most
  require (0 < w ∧ 2 * w < F.d) "a difference may use every variable, or none"
  let m := digits F.d
  limit "bits of a BCH code's checks" (w * m * F.d) (2 ^ 26)
  let r := rootCount m w
  let rows := bchChecks F.d m w
  require (rows.length ≤ r ∧ ∀ row ∈ rows, row < 2 ^ F.d) "the BCH code has too many checks"
  let locators := Json.list ((Array.range' 1 F.d).map fun a : Nat => .int a)
  let weight ← sub.lower (.nullWeight { length := F.d, rows }) <| .object #[("rule", .text "bch"),
    ("weight", .int (2 * w + 1 : Nat)), ("modulus", .int (modulusOf m)), ("locators", locators), ("multipliers", locators)]
  require (weight.Above (2 * w)) "the BCH code is too light"
  return volume r (topDegree F + 1)

end AnovaVerify.OneShot
