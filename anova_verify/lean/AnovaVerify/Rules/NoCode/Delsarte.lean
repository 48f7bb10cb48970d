import AnovaVerify.Rule
import AnovaVerify.Rules.NoCode.Krawtchouk
namespace AnovaVerify.NoCode

/-- Strikes each weight whose residual code does not exist. -/
def residuals (sub : Checker) (n k distance : Nat) (possible : List Nat) : List Json → Result (List Nat)
  | [] => pure possible
  | item :: rest => do
    let w ← item.get "weight" .nat
    require (w ∈ possible ∧ w < 2 * distance ∧ 1 < k) "the weight has no residual code"
    item.get "proof" (sub.proved (.noCode (n - w) (k - 1) (distance - w / 2) none))
    residuals sub n k distance (possible.filter (· ≠ w)) rest

/-- Adds each dual weight whose shortened code does not exist. -/
def shortenings (sub : Checker) (n k distance : Nat) (absent : List Nat) : List Json → Result (List Nat)
  | [] => pure absent
  | item :: rest => do
    let j ← item.get "weight" (.between 1 n)
    require (j ≤ k) "the weight is above the dimension"
    item.get "proof" (sub.proved (.noCode (n - j) (k - j + 1) distance none))
    shortenings sub n k distance (j :: absent) rest

/-- Adds the least dual weights, where they are not the dual distance. -/
def dualDistances (sub : Checker) (n k distance : Nat) (absent : List Nat) : List Json → Result (List Nat)
  | [] => pure absent
  | item :: rest => do
    let j := ((List.range' 1 n).takeWhile (· ∈ absent)).length + 1
    require (j ≤ n ∧ ∀ i < j, i = 0 ∨ i ∈ absent) "every dual weight is absent already"
    sub.proved (.noCode n k distance (some j)) item
    dualDistances sub n k distance (j :: absent) rest

/-- Shows that there is no even code with these parameters. -/
def noEvenCode (sub : Checker) (n k distance : Nat) : Rule Unit := fun proof => do
  limit "columns or dimensions in a linear program" (max n k) 256
  let items (key : String) := proof.get key (.listOf .json)
  let even := (List.range (n + 1)).filter fun w => w % 2 = 0 ∧ distance ≤ w
  let possible ← residuals sub n k distance even (← items "residuals")
  let absent ← shortenings sub n k distance [] (← items "shortened")
  let absent ← dualDistances sub n k distance absent (← items "dual_distances")
  let multipliers ← proof.get "multipliers" (.listOf .int)
  require (multipliers.length ≤ n ∧ ∀ y ∈ multipliers, y.natAbs ≤ 1 <<< 512) "too many or too large multipliers"
  let ys := 0 :: multipliers
  require (∀ j ≤ n, j ∈ absent ∨ 0 ≤ ys[j]?.getD 0) "a multiplier is negative"
  let atZero := krawtchouk n ys 0
  require (0 < 2 ^ k - 1 ∧ ∀ w ∈ possible, atZero + (2 ^ k - 1 : Nat) * krawtchouk n ys w < 0)
    "the inequality fails at a possible weight"

def delsarte (sub : Checker) (n k distance : Nat) (dual : Option Nat) : Rule Unit := fun proof => do
  require (dual = none ∧ 0 < k ∧ 0 < distance) "it does not handle a dual distance"
  noEvenCode sub (n + distance % 2) k (distance + distance % 2) proof

end AnovaVerify.NoCode
