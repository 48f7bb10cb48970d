import AnovaVerify.Rules.Codes.Space
import AnovaVerify.Formula.Blocks
import AnovaVerify.Formula.Refute
/-! The rule `null-weight-lrat`. A solution is a light word, and the rows that add up to it. -/
namespace AnovaVerify.Codes
open Formula
open List (range)

structure Solution where
  word : Nat
  uses : Nat → Bool

/-- The vector `x` is in the code. -/
def inCode (c : Code) (x : Nat → Lit) : Build Solution (List Unit) :=
  if c.generator then do
    let row := let array := c.rows.toArray; (array.getD · 0)
    let y ← fresh c.rows.length Solution.uses
    (range c.length) |> each fun j => do
      clause [neg (← parity (x j :: ((range c.rows.length).filter (row · |>.testBit j)).map y))]
  else
    c.rows |> each fun row => do
      clause [neg (← parity (no :: ((range c.length).filter row.testBit).map x))]

/-- The vector `x` flips an observable. Those are the binary digits of the columns' `flips`. -/
def flipsSome (c : Code) (S : Space) (x : Nat → Lit) : Build Solution Unit := do
  let columns := range c.length
  let observed (digits : List Nat) := do
    confirm (columns.all fun j => (support (S.flips j)).all (· ∈ digits))
    clause (← digits |> each fun i => parity ((columns.filter (S.flips · |>.testBit i)).map x))
  match c.words with
  | .nonzero => clause (columns.map x)
  | .observables rows => observed (range rows.length)
  | _ => observed (columns.filter fun j => (S.flips j).testBit j)

def lightWord (c : Code) (S : Space) (bound : Nat) : Build Solution Unit := do
  let x ← fresh c.length (·.word.testBit)
  let _ ← inCode c x
  flipsSome c S x
  count c.length x 0 (bound - 1)

/-- The flips without the observables that commuting checks make redundant. -/
def essentialFlips (c : Code) (S : Space) : Nat → Nat :=
  match c.words with
  | .outside rows =>
    if c.generator || c.rows.any fun check => rows.any (dot c.length check) then S.flips else
      let without (pivots x : Nat) := x ^^^ (x &&& pivots)
      let pivots (rows : List Nat) := ofSupport ((echelon 0 rows).map (·.1))
      let redundant := pivots (c.rows.map (without (pivots rows)))
      fun j => without redundant (S.flips j)
  | _ => S.flips

def lrat (c : Code) : Rule Bound := fun proof => do
  let bound ← proof.get "weight" (.between 1 c.length)
  limit "rows and columns to encode" (c.rows.length + c.length) (2 ^ 16)
  let S ← Space.of c
  let flips := essentialFlips c S
  require (S.carries S.syndrome flips) "the observables miss a word"
  refute (lightWord c { S with flips } bound) proof
  return some bound

end AnovaVerify.Codes
