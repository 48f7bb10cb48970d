import AnovaVerify.Formula.Blocks
import AnovaVerify.Formula.Order
import AnovaVerify.Formula.Refute
/-! The rule `lrat` for `no-function`. A solution is the values of the formula's first stage. -/
namespace AnovaVerify.NoFunction
open Formula
open List (range)

/-- One stage of the butterfly: each entry whose index has bit `m` gains its partner without. -/
def butterfly (d m : Nat) (stage : Nat → Lit) : Build W (Nat → Lit) := do
  let high k := (k / 2 ^ m * 2 + 1) * 2 ^ m + k % 2 ^ m
  let place i := i / 2 ^ (m + 1) * 2 ^ m + i % 2 ^ m
  confirm <| (range (2 ^ d)).all fun i => !i.testBit m || place i < 2 ^ d / 2 && high (place i) == i
  let z ← xor (2 ^ d / 2) (fun k => stage (high k ^^^ 2 ^ m)) (fun k => stage (high k))
  return fun i => if i.testBit m then z (place i) else stage i

def stages (d : Nat) (first : Nat → Lit) : Nat → Build W (Nat → Lit)
  | 0 => pure first
  | m + 1 => stages d first m >>= butterfly d m

def parityLit (d : Nat) (values coefficients : Nat → Lit) (p : Parity) : Build W Lit := do
  confirm ((p.points ++ p.monomials).all (· < 2 ^ d))
  let atPoints ← parity (p.points.map values)
  let atMonomials ← parity ((standardOrder d p.monomials).map coefficients)
  let odd ← parity [atPoints, atMonomials]
  return if p.total then odd else neg odd

def degreeBetween (d : Nat) (coefficients : Nat → Lit) : Option (Nat × Nat) → Build W Unit
  | none => pure ()
  | some (least, most) => do
    clauseFor ((range (2 ^ d)).filter (most < ones d ·)) fun m => [neg (coefficients m)]
    if least = 0 then pure ()
    else clause (((range (2 ^ d)).filter (least ≤ ones d ·)).map coefficients)

def countBetween (d : Nat) (x : Nat → Lit) : Option (Nat × Nat) → Build W Unit
  | none => pure ()
  | some (least, most) => count (2 ^ d) x least most

def constrain (c : Constraints) (values coefficients : Nat → Lit) : Build W Unit := do
  confirm ((c.zeros ++ c.ones).all (· < 2 ^ c.d))
  clauseFor c.zeros fun x => [neg (values x)]
  clauseFor c.ones fun x => [values x]
  let _ ← each (fun p => do clause [← parityLit c.d values coefficients p]) c.allOf
  let options ← each (parityLit c.d values coefficients) c.anyOf
  clauses (if c.anyOf.isEmpty then [] else [options])
  degreeBetween c.d coefficients c.degree
  countBetween c.d values c.weight
  countBetween c.d coefficients c.sparsity

def valuesFirst (c : Constraints) : Bool := c.weight.isSome && c.sparsity.isNone

def formula (c : Constraints) : Build (Nat → Bool) Unit := do
  let first ← fresh (2 ^ c.d) id
  let last ← stages c.d first c.d
  if valuesFirst c then constrain c first last else constrain c last first

def lrat (c : Constraints) : Rule Unit := fun proof => do
  limit "variables of a function" c.d 16
  refute (formula c) proof

end AnovaVerify.NoFunction
