import Std.Data.HashMap.Basic
import AnovaVerify.Rules.Codes.Space
/-!
The rules `coset-column`, `extended` and `relaxation`. Each builds its derived question as the
format says, and then tests that words carry over, so that nothing need be proved of the building.
-/
namespace AnovaVerify.Codes

/-- The row with one more column, after its `n`. -/
def appendBit (n row : Nat) (bit : Bool) : Nat := if bit then row ||| unit n else row

/-- What the columns of a word sum to, for a syndrome or a coset. -/
def target (c : Code) (columns : Array Nat) : Result Nat :=
  match c.words with
  | .syndrome bits => do
    require (c.generator = false) "a syndrome needs checks"
    return (transpose 1 (bits.map Bool.toNat))[0]!
  | .coset vector => do
    require (∀ j ∈ support vector, j < c.length) "the coset is too long"
    return image (columns[·]!) vector
  | _ => reject "this rule needs a syndrome or a coset"

def withCosetColumn (c : Code) : Code :=
  let n := c.length
  { length := n + 1, generator := c.generator, words := .observables [unit n]
    rows := match c.words with
      | .syndrome bits => c.rows.zipWith (appendBit n) bits
      | .coset vector => c.rows ++ [appendBit n vector true]
      | _ => [] }

def cosetColumn (sub : Checker) (c : Code) : Rule Bound := fun proof => do
  let n := c.length
  let columns ← syndromes c
  let last ← target c columns
  let S : Space :=
    ⟨n + 1, fun j => if j = n then last else columns[j]!, fun j => if j = n then 1 else 0⟩
  let T ← Space.of (withCosetColumn c)
  require (S.carries T.syndrome T.flips) "words do not carry over"
  return (← proof.get "proof" (sub.lower (.nullWeight (withCosetColumn c)))).map (· - 1)

def withParityColumn (c : Code) : Code :=
  let n := c.length
  let withParity (row : Nat) : Nat := appendBit n row (weight n row % 2 == 1)
  { length := n + 1, generator := c.generator
    rows := if c.generator then c.rows.map withParity else c.rows ++ [2 ^ (n + 1) - 1]
    words := match c.words with
      | .outside rows => .outside (rows.map withParity)
      | words => words }

def extended (sub : Checker) (c : Code) : Rule Bound := fun proof => do
  let S ← Space.of c
  let T ← Space.of (withParityColumn c)
  require (S.carries (fun j => T.syndrome j ^^^ T.syndrome c.length)
    fun j => T.flips j ^^^ T.flips c.length) "words do not carry over"
  return (← proof.get "proof" (sub.lower (.nullWeight (withParityColumn c)))).map (· - 1)

/-- The distinct nonzero columns in order, and the place of each column among them. -/
def mergeColumns (columns : List Nat) : List Nat × Array (Option Nat) := Id.run do
  let mut seen : Std.HashMap (List Nat) Nat := {}
  let mut kept := #[]
  let mut places := #[]
  for column in columns do
    let key := support column
    if column != 0 && !seen.contains key then
      seen := seen.insert key kept.size
      kept := kept.push column
    places := places.push seen[key]?
  return (kept.toList, places)

def relaxation (sub : Checker) (c : Code) : Rule Bound := fun proof => do
  let .observables observables := c.words | reject "this rule needs observables"
  require (c.generator = false) "this rule needs checks, not generators"
  let sums ← proof.get "sums" (.listOf (.ascending c.rows.length))
  let S ← Space.of c
  let mix := transpose c.rows.length sums
  let mixed (j : Nat) : Nat := image (mix[·]!) (S.syndrome j)
  let (kept, places) :=
    mergeColumns ((List.range c.length).map fun j => S.flips j <<< sums.length ||| mixed j)
  let rows := (transpose (sums.length + observables.length) kept).toList
  let derived : Code :=
    ⟨kept.length, rows.take sums.length, false, .observables (rows.drop sums.length)⟩
  let T ← Space.of derived
  require (∀ j ∈ List.range c.length, (∀ k ∈ places[j]!.toList, k < kept.length) ∧
      sum T.syndrome places[j]!.toList = mixed j ∧ sum T.flips places[j]!.toList = S.flips j)
    "words do not carry over"
  if kept.length = 0 then return none
  proof.get "proof" (sub.lower (.nullWeight derived))

end AnovaVerify.Codes
