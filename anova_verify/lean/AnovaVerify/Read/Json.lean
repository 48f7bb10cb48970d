import AnovaVerify.Result
/-! JSON as certificates use it: UTF-8, with no float and no repeated key. -/
namespace AnovaVerify

inductive Json where
  | null
  | bool (value : Bool)
  | int (value : Int)
  | text (value : String)
  | list (items : Array Json)
  | object (fields : Array (String × Json))
  deriving Inhabited

namespace Json

/-- The byte at `i`, and 0, which JSON never has, past the end. -/
@[inline] private def peek (bytes : ByteArray) (i : Nat) : Char :=
  Char.ofUInt8 (if h : i < bytes.size then bytes[i] else 0)

private def invalid (reason : String) (i : Nat) : Result α :=
  reject s!"not valid JSON: {reason} at byte {i}"

@[specialize] private def skipWhile (test : Char → Bool) (bytes : ByteArray) (i : Nat) : Nat :=
  if i < bytes.size then if test (peek bytes i) then skipWhile test bytes (i + 1) else i else i

private def skipSpace := skipWhile Char.isWhitespace

private def slice (bytes : ByteArray) (start stop : Nat) : Result String :=
  match String.fromUTF8? (bytes.extract start stop) with
  | some found => pure found
  | none => invalid "expected UTF-8" start

private def hexadecimal (bytes : ByteArray) (i : Nat) : Result Nat :=
  (List.range' i 4).foldlM (init := 0) fun value j =>
    match "0123456789abcdef".toList.idxOf? (peek bytes j).toLower with
    | some digit => pure (16 * value + digit)
    | none => invalid "expected a hexadecimal digit" j

/-- The character whose escape follows the backslash at `i`, and the place after it. -/
private def escape (bytes : ByteArray) (i : Nat) : Result (Char × Nat) := do
  let letter := peek bytes (i + 1)
  if let some c := ("\"\\/bfnrt".toList.zip "\"\\/\x08\x0c\n\r\t".toList).lookup letter then
    return (c, i + 2)
  if letter != 'u' then invalid "an unknown escape" i
  let high ← hexadecimal bytes (i + 2)
  if high / 1024 == 0x36 && peek bytes (i + 6) == '\\' && peek bytes (i + 7) == 'u' then
    let low ← hexadecimal bytes (i + 8)
    if low / 1024 == 0x37 then
      return (Char.ofNat (0x10000 + high % 1024 * 1024 + low % 1024), i + 12)
  return (Char.ofNat high, i + 6)

private def string (bytes : ByteArray) (start : Nat) : Result (String × Nat) := do
  if peek bytes start != '"' then invalid "expected text" start
  let mut read := ""
  let mut i := start + 1
  repeat
    let stop := skipWhile (fun c => c != '"' && c != '\\' && c ≥ ' ') bytes i
    read := read ++ (← slice bytes i stop)
    i := stop
    if peek bytes i != '\\' then break
    let (c, next) ← escape bytes i
    read := read.push c
    i := next
  if peek bytes i != '"' then invalid "unfinished text" start
  return (read, i + 1)

private def number (bytes : ByteArray) (start : Nat) : Result (Json × Nat) := do
  let negative := peek bytes start == '-'
  let first := if negative then start + 1 else start
  let stop := skipWhile Char.isDigit bytes first
  if stop == first || (peek bytes first == '0' && stop > first + 1) then
    invalid "expected a value" start
  if ['.', 'e', 'E'].contains (peek bytes stop) then invalid "a number that is no integer" start
  limit "digits in a number" (stop - first) 4300
  let size : Nat := bytes.foldl (fun n digit => 10 * n + (digit.toNat - 48)) 0 first stop
  return (.int (if negative then -size else size), stop)

/-- The items after the bracket at `start`, which commas separate and `close` ends. -/
@[specialize] private def sequence (item : Nat → Result (α × Nat)) (close : Char)
    (bytes : ByteArray) (start : Nat) : Result (Array α × Nat) := do
  let mut items := #[]
  let mut i := skipSpace bytes (start + 1)
  if peek bytes i == close then return (items, i + 1)
  repeat
    let (found, next) ← item i
    items := items.push found
    i := skipSpace bytes next
    if peek bytes i != ',' then break
    i := skipSpace bytes (i + 1)
  if peek bytes i != close then invalid s!"expected a comma or {close}" i
  return (items, i + 1)

private def value (bytes : ByteArray) : (depth i : Nat) → Result (Json × Nat)
  | 0, _ => lacks "limit" "JSON nested more than 2000 deep"
  | depth + 1, i => do
    let word (text : String) (meaning : Json) : Result (Json × Nat) :=
      if bytes.extract i (i + text.length) == text.toUTF8 then pure (meaning, i + text.length)
      else invalid "expected a value" i
    let field (j : Nat) : Result ((String × Json) × Nat) := do
      let (key, next) ← string bytes j
      let colon := skipSpace bytes next
      if peek bytes colon != ':' then invalid "expected a colon" colon
      let (found, next) ← value bytes depth (skipSpace bytes (colon + 1))
      return ((key, found), next)
    match peek bytes i with
    | 'n' => word "null" .null
    | 't' => word "true" (.bool true)
    | 'f' => word "false" (.bool false)
    | '"' => Prod.map .text id <$> string bytes i
    | '[' => Prod.map .list id <$> sequence (value bytes depth) ']' bytes i
    | '{' =>
      let (fields, next) ← sequence field '}' bytes i
      let keys := (fields.toList.map (·.1)).mergeSort
      if (keys.zip keys.tail).any fun (a, b) => a == b then invalid "an object repeats a key" i
      return (.object fields, next)
    | _ => number bytes i

def parse (bytes : ByteArray) : Result Json := do
  let start := if bytes.extract 0 3 == "\uFEFF".toUTF8 then 3 else 0
  let (json, stop) ← value bytes 2000 (skipSpace bytes start)
  if skipSpace bytes stop != bytes.size then invalid "more after the end" stop
  return json

end Json
end AnovaVerify
