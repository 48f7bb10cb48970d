import AnovaVerify.Rule
/-! Linear algebra over GF(2) on numbers. A matrix is a function from `j` to its column `j`. -/
namespace AnovaVerify.Codes

/-- The sum of the listed columns. -/
@[specialize] def sum (column : Nat → Nat) : List Nat → Nat
  | [] => 0
  | j :: rest => column j ^^^ sum column rest

/-- The product of the matrix and the vector `x`. -/
def image (column : Nat → Nat) (x : Nat) : Nat := sum column (support x)

def unit (j : Nat) : Nat := 1 <<< j

def tabulate (n : Nat) (f : Nat → Nat) : Array Nat := Array.ofFn (n := n) (f ·)

/-- The most binary digits in any of the first `n` columns. -/
def height (n : Nat) (column : Nat → Nat) : Nat := n.fold (fun j _ h => max h (column j).log2) 0 + 1

/-- The first `n` columns of the matrix with these rows. -/
def transpose (n : Nat) (rows : List Nat) : Array Nat :=
  rows.zipIdx.foldl (init := .replicate n 0) fun columns (row, i) =>
    (support row).foldl (fun columns j => columns.modify j (· ||| unit i)) columns

/-- Rows, each with its pivot. Later rows stand first. -/
abbrev Basis := List (Nat × Nat)

/-- Clear each pivot of `x` by adding its row. This is linear, whatever the basis. -/
def reduce (x : Nat) : Basis → Nat
  | [] => x
  | (pivot, row) :: rest => let y := reduce x rest; if y.testBit pivot then y ^^^ row else y

/-- Gaussian elimination, with no pivot among the `low` lowest digits. -/
def echelon (low : Nat) (rows : List Nat) : Basis :=
  rows.foldl (init := []) fun basis row =>
    let y := reduce row basis
    if y >>> low == 0 then basis else (y.log2, y) :: basis

/-- Add to `b` the linear function of `a` that clears it in the first columns of `order` that are
independent in `a`. Where `a` sums to zero, the sum is that of `b`. -/
def clear (n : Nat) (a b : Nat → Nat) (order : List Nat) : Array Nat :=
  let low := height n b
  let basis := echelon low (order.map fun j => a j <<< low ^^^ b j)
  tabulate n fun j => b j ^^^ reduce (a j <<< low) basis

def same (n : Nat) (a b : Nat → Nat) : Bool := (List.range n).all fun j => a j == b j

/-- Whether columns that sum to zero in `a` always do so in `b`. -/
def determines (n : Nat) (a b : Nat → Nat) : Bool :=
  same n a b || let rest := clear n a b (List.range n); same n (rest[·]!) fun _ => 0

/-- The number of ones of each number of 16 bits. -/
def onesTable : ByteArray := ⟨Array.ofFn (n := 65536) fun x => (ones 16 x).toUInt8⟩

@[inline] def popcount (table : ByteArray) (x : UInt64) : UInt8 :=
  table.get! x.toUInt16.toNat + table.get! (x >>> 16).toUInt16.toNat +
    table.get! (x >>> 32).toUInt16.toNat + table.get! (x >>> 48).toUInt16.toNat

/-- `ones n x`, by 64 digits at a time. -/
def weight (n x : Nat) : Nat :=
  if n < 64 then (popcount onesTable (x % 2 ^ n).toUInt64).toNat
  else (popcount onesTable x.toUInt64).toNat + weight (n - 64) (x >>> 64)

/-- `jobs.all test`, on all cores. The jobs go before any files that are waiting. -/
def allAtOnce (jobs : List α) (test : α → Bool) : Bool :=
  (jobs.map fun job => Task.spawn (fun _ => test job) .max).all (·.get)

end AnovaVerify.Codes
