import AnovaVerify.Read.Json
/-!
Typed access to JSON, as in `proof.get "points" (.listOf (.bits d))`.

Nothing is proved of these readers. A rule `require`s whatever its proof needs of the evidence.
-/
namespace AnovaVerify

/-- Whether no number is listed twice. -/
def distinct (numbers : List Nat) : Bool :=
  let sorted := numbers.mergeSort
  (sorted.zip sorted.tail).all fun (a, b) => a < b

/-- The number whose digits at these places are 1. -/
def ofSupport (places : List Nat) : Nat := places.foldr (fun i x => 2 ^ i ||| x) 0

/-- The places of the ones, in descending order. -/
def support (x : Nat) : List Nat :=
  if _ : x = 0 then [] else x.log2 :: support (x % 2 ^ x.log2)
decreasing_by exact Nat.lt_of_lt_of_le (Nat.mod_lt _ (Nat.two_pow_pos _)) (Nat.log2_self_le ‹_›)

abbrev Reader (α : Type) := Json → Result α

namespace Reader

def json : Reader Json := pure

def int : Reader Int
  | .int value => pure value
  | _ => reject "expected an integer"

def atLeast (least : Nat) : Reader Nat := fun json => do
  let value ← int json
  require (least ≤ value) s!"expected at least {least}, found {value}"
  return value.toNat

def nat : Reader Nat := atLeast 0

/-- An integer from `least` to `most`. -/
def between (least most : Nat) : Reader Nat := fun json => do
  let value ← atLeast least json
  require (value ≤ most) s!"expected at most {most}, found {value}"
  return value

def below (size : Nat) : Reader Nat := fun json => do
  let value ← nat json
  require (value < size) s!"expected less than {size}, found {value}"
  return value

def bool : Reader Bool
  | .bool value => pure value
  | _ => reject "expected true or false"

def text : Reader String
  | .text value => pure value
  | _ => reject "expected text"

def orNull (item : Reader α) : Reader (Option α)
  | .null => pure none
  | json => some <$> item json

def arrayOf (item : Reader α) : Reader (Array α)
  | .list items => items.mapM item
  | _ => reject "expected a list"

def listOf (item : Reader α) : Reader (List α) := fun json => Array.toList <$> arrayOf item json

/-- As `listOf`, in a form that a proof can take apart. -/
def eachOf (item : Reader α) : Reader (List α) := fun list => do (← listOf json list).mapM item

/-- The digits from `start` on, by halves, so that a long row takes no quadratic time. -/
private def digits (bytes : ByteArray) (start count : Nat) : Nat :=
  if count ≤ 1 then if count == 1 && bytes[start]! == 49 then 1 else 0
  else
    let high := digits bytes (start + count / 2) (count - count / 2)
    let low := digits bytes start (count / 2)
    if high == 0 then low else high <<< (count / 2) ||| low

/-- A point or a row: `n` characters `0` or `1`, the lowest digit first. -/
def bits (n : Nat) : Reader Nat := fun json => do
  let bytes := (← text json).toUTF8
  require (bytes.size = n ∧ bytes.foldl (fun ok c => ok && (c == 48 || c == 49)) true)
    s!"expected {n} characters, each 0 or 1"
  return digits bytes 0 n

def points (d : Nat) : Reader (List Nat) := listOf (bits d)

/-- A monomial or a set: variable numbers below `d`, in any order. -/
def monomial (d : Nat) : Reader Nat := fun json => ofSupport <$> listOf (below d) json

/-- The number with ones at the listed places, which are below `n` and in ascending order. -/
def ascending (n : Nat) : Reader Nat := fun json => do
  let places ← listOf (below n) json
  require ((places.zip places.tail).all fun (a, b) => a < b) "the numbers must ascend"
  return ofSupport places

/-- Distinct monomials, in increasing order as numbers: a polynomial of `Spec.lean`. -/
def polynomial (d : Nat) : Reader (List Nat) := fun json => do
  let terms ← listOf (monomial d) json
  require (distinct terms) "a monomial is listed twice"
  return terms.mergeSort

end Reader

namespace Json

def fields : Json → Result (Array (String × Json))
  | .object fields => pure fields
  | _ => reject "expected an object"

/-- The value of a key that may be left out. -/
def get? (json : Json) (key : String) (read : Reader α) : Result (Option α) := do
  match (← json.fields).find? (·.1 == key) with
  | some (_, value) => some <$> inside key (read value)
  | none => pure none

def getD (json : Json) (key : String) (read : Reader α) (default : α) : Result α :=
  (·.getD default) <$> json.get? key read

def get (json : Json) (key : String) (read : Reader α) : Result α := do
  (← json.get? key read).elim (reject s!"the key {key} is missing") pure

/-- The first key that is not among `known`. -/
def otherKey (json : Json) (known : List String) : Result (Option String) := do
  return ((← json.fields).map (·.1)).find? (· ∉ known)

def onlyKeys (json : Json) (known : List String) : Result Unit := do
  if let some key ← json.otherKey known then reject s!"the key {key} has no meaning here"

theorem get?_ok {read : Reader α} (h : get? json key read = .ok (some a)) :
    ∃ value, read value = .ok a := by
  obtain ⟨_, -, h⟩ := bind_ok.1 h
  split at h
  · exact ⟨_, by simpa using h⟩
  · simp at h

/-- For a derived question: `proof.get "weight" (sub.lower q)` is some `sub.lower q value`. -/
theorem get_ok {read : Reader α} (h : get json key read = .ok a) : ∃ value, read value = .ok a := by
  obtain ⟨_ | _, found, h⟩ := bind_ok.1 h
  · simp at h
  · exact get?_ok (pure_ok.1 h ▸ found)

end Json
end AnovaVerify
