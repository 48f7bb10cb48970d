import Std.Data.HashMap.Basic
import AnovaVerify.Rules.Codes.Space
import AnovaVerify.Rules.Codes.Subsets
/-! The rule `column-sums`: a light word is two small sets with one syndrome and different flips. -/
namespace AnovaVerify.Codes

/-- A linear hash: each one of `x` adds a scrambled number. -/
def linearHash : Nat → Nat := image fun i => (mixHash (hash i) 0x9E3779B97F4A7C15).toNat

/-- Sets of columns by their hash. Nothing is proved of it: the rule tests that it lacks none. -/
structure SumTable where
  sets : Std.HashMap UInt64 (List (List Nat))
  /-- Nonzero at the low bits of each hash, which spares most sums a look at `sets`. -/
  seen : ByteArray

@[inline] def mayHave (seen : ByteArray) (mask key : UInt64) : Bool :=
  seen.get! ((key >>> 3) &&& mask).toNat &&& ((1 : UInt8) <<< key.toUInt8) != 0

/-- Enter `chosen`, and each set that has up to `more` columns below `stop` besides. -/
def SumTable.enter (hashes : Array Nat) (mask : UInt64) :
    (more stop : Nat) → UInt64 → List Nat → SumTable → SumTable
  | more, stop, key, chosen, ⟨sets, seen⟩ =>
    let place := ((key >>> 3) &&& mask).toNat
    let table : SumTable := ⟨sets.alter key fun found => some (chosen :: found.getD []),
      seen.set! place (seen.get! place ||| (1 : UInt8) <<< key.toUInt8)⟩
    match more with
    | 0 => table
    | more + 1 => stop.fold (init := table) fun j _ =>
      enter hashes mask more j (key ^^^ hashes[j]!.toUInt64) (j :: chosen)

/-- Accepts if no word is a set of at most `stored` columns and one of at most `others`. -/
def meetInTheMiddle (S : Space) (stored others : Nat) : Result Unit := do
  let n := S.length
  let hashes := tabulate n fun j => linearHash (S.syndrome j)
  let size := 2 ^ (subsetCount n stored).log2 * 16
  let mask := (size - 1).toUInt64
  let ⟨sets, seen⟩ := SumTable.enter hashes mask stored n 0 [] ⟨{}, ⟨.replicate size 0⟩⟩
  let like (s : List Nat) : List (List Nat) := sets.getD (sum (hashes[·]!) s).toUInt64 []
  let entered (s : List Nat) : Bool :=
    mayHave seen mask (sum (hashes[·]!) s).toUInt64 && (like s).any (·.isPerm s)
  require (entered [] && allSubsets (fun _ _ => false) entered (List.range n) (hashes[·]!) stored)
    "the table of sums is incomplete"
  let harmless (s : List Nat) : Bool := (like s).all fun other =>
    other == s || sum S.flips other == sum S.flips s || sum S.syndrome other != sum S.syndrome s
  require (allSubsets (fun _ key => !mayHave seen mask key) harmless (List.range n)
    (hashes[·]!) others)
    s!"a word weighs at most {stored + others}"

/-- Half of a word goes into the table, or as much of it as fits. -/
def storedSize (n t : Nat) : Nat :=
  min (t / 2) ((List.range 22).countP fun s => subsetCount n (s + 1) ≤ 2 ^ 22)

/-- The time of `scanSums`, in sums. A set in the table costs some hundreds. -/
def scanSumsCost (n t : Nat) : Nat :=
  500 * subsetCount n (storedSize n t) + subsetCount n (min 64 (t - storedSize n t))

def scanSums (S : Space) (t : Nat) : Result Unit := do
  limit "sums of columns" (scanSumsCost S.length t) (2 ^ 55)
  meetInTheMiddle S (storedSize S.length t) (t - storedSize S.length t)

def columnSums (c : Code) : Rule Bound := enumeration c 4096 fun S t _ => scanSums S t

end AnovaVerify.Codes
