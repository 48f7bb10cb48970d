import AnovaVerify.Rules.Families
/-! Lists of answers, as the bits of a number. -/
namespace AnovaVerify

/-- The number with these `count` bits, made by halves so that a long one takes no quadratic time. -/
@[specialize] def tabulate (bit : Nat → Bool) (start count : Nat) : Nat :=
  if count ≤ 1 then (count == 1 && bit start).toNat
  else tabulate bit (start + count / 2) (count - count / 2) <<< (count / 2) |||
    tabulate bit start (count / 2)

/-- Bit `i` says whether item `i` passes the test. -/
@[specialize] def maskOf (test : Nat → Bool) (items : Array Nat) : Nat :=
  tabulate (fun i => test items[i]!) 0 items.size

/-- The values of a polynomial at the points. -/
def answers (points : Array Nat) (f : Poly) : Nat := maskOf (value f) points

/-- Appends `sum` plus each sum of at most `most` columns, in the order of `choices`. -/
def pushSums : (columns : List Nat) → (most sum : Nat) → Array Nat → Array Nat
  | column :: rest, most + 1, sum, found =>
    pushSums rest most (sum ^^^ column) (pushSums rest (most + 1) sum found)
  | _, _, sum, found => found.push sum

/-- The answers of each member. -/
def Family.answers (F : Family) (points : Array Nat) : Array Nat :=
  pushSums (F.terms.map fun m => AnovaVerify.answers points [m]) F.most 0 #[]

end AnovaVerify
