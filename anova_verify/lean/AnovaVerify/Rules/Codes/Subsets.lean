import AnovaVerify.Rules.Codes.Linear
/-! Go through all small sets of columns, with the low 64 bits of their sums in a machine word. -/
namespace AnovaVerify.Codes

/-- A list of columns, each with its low bits, which this type keeps unboxed. -/
inductive Items where
  | nil
  | cons (low : UInt64) (column : Nat) (rest : Items)

def Items.of (value : Nat → Nat) : List Nat → Items
  | [] => .nil
  | j :: rest => .cons (value j).toUInt64 j (.of value rest)

variable (quick : UInt8 → UInt64 → Bool) (slow : List Nat → Bool)

/-- Test `chosen` with each one item more, which makes `size` columns. -/
@[specialize] def addOne (size : UInt8) (total : UInt64) (chosen : List Nat) : Items → Bool
  | .nil => true
  | .cons low j rest =>
    (quick size (total ^^^ low) || slow (j :: chosen)) && addOne size total chosen rest

/-- Test `chosen` with each 1 to `more + 1` items more. -/
@[specialize] def addSome (more : Nat) (size : UInt8) (total : UInt64) (chosen : List Nat)
    (items : Items) : Bool :=
  if more = 0 then addOne quick slow size total chosen items
  else match items with
    | .nil => true
    | .cons low j rest =>
      (quick size (total ^^^ low) || slow (j :: chosen)) &&
        addSome (more - 1) (size + 1) (total ^^^ low) (j :: chosen) rest &&
        addSome more size total chosen rest

/-- Each column, with those that follow it. -/
def withLater : List Nat → List (Nat × List Nat)
  | [] => []
  | j :: rest => (j, rest) :: withLater rest

/-- Whether each set of 1 to `depth` columns passes the `quick` test, on its size and the low bits
of its sum, or else the `slow` one. Each first column is a task, with items of its own: cores that
shared them would fight over their reference counts. -/
@[inline] def allSubsets (columns : List Nat) (value : Nat → Nat) (depth : Nat) : Bool :=
  depth == 0 || allAtOnce (withLater columns) fun (j, later) =>
    let low := (value j).toUInt64
    (quick 1 low || slow [j]) &&
      (depth == 1 || addSome quick slow (depth - 2) 2 low [j] (.of value later))

/-- The number of sets of at most `depth` out of `n` columns. -/
def subsetCount (n depth : Nat) : Nat :=
  ((min n depth).fold (fun i _ (total, last) =>
    let next := last * (n - i) / (i + 1); (total + next, next)) (1, 1)).1

end AnovaVerify.Codes
