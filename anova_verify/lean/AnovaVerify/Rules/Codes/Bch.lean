import AnovaVerify.Rules.Codes.Space
/-! The rule `bch`. A number stands for a polynomial over GF(2), and `m` is the modulus's degree. -/
namespace AnovaVerify.Codes
open List (range)

/-- `x` times `z`, modulo the modulus. -/
def timesZ (modulus m x : Nat) : Nat := reduce (x <<< 1) [(m, modulus)]

/-- `x` times the first `digits` coefficients of `a`, by Horner's rule. -/
def times (modulus m : Nat) : (digits a x : Nat) → Nat
  | 0, _, _ => 0
  | digits + 1, a, x =>
    timesZ modulus m (times modulus m digits (a >>> 1) x) ^^^ if a.testBit 0 then x else 0

/-- `a ^ (2 ^ (k + 1) - 2)`. For `k = m - 1` that is the inverse, if the residues form a field. -/
def inverse (mul : Nat → Nat → Nat) (a : Nat) : Nat → Nat
  | 0 => 1
  | k + 1 => let b := mul a (inverse mul a k); mul b b

/-- The columns `v`, then `a v`, `a² v` and so on must each sum to zero on the code. -/
def powersVanish (S : Space) (mul : Nat → Nat → Nat) (a : Nat → Nat) : Nat → Array Nat → Bool
  | 0, _ => true
  | count + 1, v => determines S.length S.syndrome (v[·]!) &&
    powersVanish S mul a count (tabulate S.length fun j => mul (a j) v[j]!)

def bch (c : Code) : Rule Bound := fun proof => do
  let bound ← proof.get "weight" (.between 1 c.length)
  let modulus ← proof.get "modulus" (.between 2 (2 ^ 21 - 1))
  let m := modulus.log2
  limit "digits of the modulus" m 16
  let mul := times modulus m m
  let a ← proof.get "locators" (.arrayOf .nat)
  let v ← proof.get "multipliers" (.arrayOf .nat)
  require (a.size = c.length ∧ v.size = c.length) "expected a number for each column"
  require ((range c.length).all fun j => a[j]! < 2 ^ m ∧ v[j]! ≠ 0 ∧ v[j]! < 2 ^ m)
    "a locator or a multiplier is out of range"
  require (distinct ((range c.length).map (a[·]!))) "two locators are equal"
  -- Multiplying by any nonzero residue can be undone, on each unit and so on every residue.
  require ((range (2 ^ m)).all fun b => b == 0 ||
    let undo := inverse mul b (m - 1)
    (range m).all fun i => mul undo (mul b (unit i)) == unit i) "the modulus is reducible"
  require (modulus.testBit m ∧ modulus < 2 ^ (m + 1)) "the modulus has another degree"
  require (powersVanish (← Space.of c) mul (a[·]!) (bound - 1) v) "a power sum is not zero"
  return some bound

end AnovaVerify.Codes
