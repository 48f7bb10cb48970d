import AnovaVerify.Read.Fields
/-!
Packed arrays: base64 (RFC 4648) of zlib (RFC 1950 and 1951) of four planes of bytes.

They hold only evidence, so nothing has to be proved of them.
-/
namespace AnovaVerify.Packed

private def damaged (reason : String) : Result α := reject s!"the data is damaged: {reason}"

/-- The value of a digit of base64, and 64 for any other byte. -/
@[inline] private def sextet (c : UInt8) : UInt8 :=
  if 65 ≤ c && c ≤ 90 then c - 65 else if 97 ≤ c && c ≤ 122 then c - 71
  else if 48 ≤ c && c ≤ 57 then c + 4 else if c == 43 then 62 else if c == 47 then 63 else 64

private def base64 (text : String) : Result ByteArray := do
  let digits := text.toUTF8
  let padding := if text.endsWith "==" then 2 else if text.endsWith "=" then 1 else 0
  if digits.size % 4 != 0 then damaged "it is not base64"
  let mut bytes := ByteArray.emptyWithCapacity digits.size
  for i in [0 : digits.size - padding] do
    let digit := sextet digits[i]!
    if digit == 64 then damaged "it is not base64"
    if i % 4 != 0 then
      let taken := (2 * (i % 4)).toUInt8
      bytes := bytes.push (sextet digits[i - 1]! <<< taken ||| digit >>> (6 - taken))
  return bytes

/-- At most 17 bits, from bit number `place` on. Past the end they are 0. -/
@[inline] private def bitsAt (bytes : ByteArray) (place count : Nat) : Nat :=
  let byte (i : Nat) : UInt32 := if h : i < bytes.size then bytes[i].toUInt32 else 0
  let i := place / 8
  let window := byte i ||| byte (i + 1) <<< 8 ||| byte (i + 2) <<< 16
  (window >>> (place % 8).toUInt32 &&& ((1 : UInt32) <<< count.toUInt32 - 1)).toNat

/-- For each `width` next bits, 16 times their symbol plus the length of its code; 0 for none. -/
private structure Huffman where
  width : Nat
  table : Array Nat

private def Huffman.ofLengths (lengths : Array Nat) : Result Huffman := do
  let width := lengths.foldl max 1
  let mut table := Array.replicate (2 ^ width) 0
  let mut code := 0
  for length in [1 : width + 1] do
    for symbol in [0 : lengths.size] do
      if lengths[symbol]! == length then
        let reversed := length.fold (fun i _ r => 2 * r + (code >>> i) % 2) 0
        for high in [0 : 2 ^ (width - length)] do
          table := table.set! (high * 2 ^ length + reversed) (16 * symbol + length)
        code := code + 1
    if code > 2 ^ length then damaged "too many codes of one length"
    code := 2 * code
  return { width, table }

@[inline] private def Huffman.entry (code : Huffman) (bytes : ByteArray) (place : Nat) : Nat :=
  code.table[bitsAt bytes place code.width]!

private def fixedCodes : Result (Huffman × Huffman) := do
  let length (s : Nat) := if s < 144 then 8 else if s < 256 then 9 else if s < 280 then 7 else 8
  return (← Huffman.ofLengths ((Array.range 288).map length), ← Huffman.ofLengths (.replicate 30 5))

/-- The codes for lengths and for distances that a block declares, and the place after them. -/
private def dynamicCodes (bytes : ByteArray) (start : Nat) :
    Result ((Huffman × Huffman) × Nat) := do
  let literals := bitsAt bytes start 5 + 257
  let total := literals + bitsAt bytes (start + 5) 5 + 1
  let order := [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15]
  let mut place := start + 14
  let mut lengths := Array.replicate 19 0
  for symbol in order.take (bitsAt bytes (start + 10) 4 + 4) do
    lengths := lengths.set! symbol (bitsAt bytes place 3)
    place := place + 3
  let code ← Huffman.ofLengths lengths
  lengths := #[]
  while lengths.size < total do
    let entry := code.entry bytes place
    if entry == 0 || (entry / 16 == 16 && lengths.isEmpty) then damaged "a bad code"
    place := place + entry % 16
    let (length, least, extra) := match entry / 16 with
      | 16 => (lengths.back!, 3, 2) | 17 => (0, 3, 3) | 18 => (0, 11, 7) | length => (length, 1, 0)
    lengths := lengths ++ .replicate (least + bitsAt bytes place extra) length
    place := place + extra
  if lengths.size != total then damaged "too many codes"
  let first ← Huffman.ofLengths (lengths.take literals)
  return ((first, ← Huffman.ofLengths (lengths.drop literals)), place)

private def copyBack (distance : Nat) : Nat → ByteArray → ByteArray
  | 0, out => out
  | count + 1, out => copyBack distance count (out.push out[out.size - distance]!)

/-- Decode symbols to the end of a block. Each adds a byte, so `fuel` need not pass the size. -/
private def block (bytes : ByteArray) (literals distances : Huffman) (size : Nat) :
    (fuel place : Nat) → ByteArray → Result (ByteArray × Nat)
  | 0, _, _ => damaged "it does not have the stated count"
  | fuel + 1, place, out =>
    let entry := literals.entry bytes place
    let (symbol, place) := (entry / 16, place + entry % 16)
    if entry == 0 || symbol > 285 || out.size > size then damaged "a bad code, or too much of it"
    else if symbol < 256 then
      block bytes literals distances size fuel place (out.push symbol.toUInt8)
    else if symbol == 256 then pure (out, place)
    else
      let extra := if symbol == 285 then 0 else (symbol - 261) / 4
      let length := if symbol == 285 then 258
        else 3 + (symbol - 257 - 4 * extra) <<< extra + bitsAt bytes place extra
      let entry := distances.entry bytes (place + extra)
      let (symbol, place) := (entry / 16, place + extra + entry % 16)
      let extra := symbol / 2 - 1
      let distance := 1 + (symbol - 2 * extra) <<< extra + bitsAt bytes place extra
      if entry == 0 || symbol > 29 || distance > out.size then damaged "a bad distance"
      else block bytes literals distances size fuel (place + extra) (copyBack distance length out)

private def adler (bytes : ByteArray) : Nat :=
  let step (sums : UInt32) (byte : UInt8) : UInt32 :=
    let low := (sums % 65536 + byte.toUInt32) % 65521
    (sums / 65536 + low) % 65521 * 65536 + low
  (bytes.foldl step 1).toNat

private def inflate (bytes : ByteArray) (size : Nat) : Result ByteArray := do
  let header := 256 * bitsAt bytes 0 8 + bitsAt bytes 8 8
  if header % 31 != 0 || header / 256 % 16 != 8 || header ≥ 0x8000 || header.testBit 5 then
    damaged "a bad header"
  let mut out := ByteArray.empty
  let mut place := 16
  let mut last := false
  while !last do
    if place > 8 * bytes.size then damaged "it ends too soon"
    last := bitsAt bytes place 1 == 1
    let kind := bitsAt bytes (place + 1) 2
    if kind == 0 then
      let start := (place + 10) / 8 + 4
      let length := bitsAt bytes (8 * start - 32) 16
      if length + bitsAt bytes (8 * start - 16) 16 != 0xFFFF then damaged "a bad length"
      out := out ++ bytes.extract start (start + length)
      place := 8 * (start + length)
    else
      if kind == 3 then damaged "a bad block"
      let ((literals, distances), start) ←
        if kind == 1 then (·, place + 3) <$> fixedCodes else dynamicCodes bytes (place + 3)
      (out, place) ← block bytes literals distances size (size + 1) start out
  let trailer := bytes.extract ((place + 7) / 8) ((place + 7) / 8 + 4)
  if trailer.size != 4 || trailer.foldl (256 * · + ·.toNat) 0 != adler out then
    damaged "its checksum"
  if out.size != size then damaged "it does not have the stated count"
  return out

end Packed

/-- A packed array of signed 32-bit integers. -/
def Reader.packed : Reader (Array Int) := fun json => do
  let count ← json.get "count" .nat
  limit "numbers in a packed array" count (2 ^ 26)
  let bytes ← Packed.inflate (← Packed.base64 (← json.get "data" .text)) (4 * count)
  let plane (j i : Nat) : UInt32 := bytes[j * count + i]!.toUInt32 <<< (8 * j).toUInt32
  return Array.ofFn (n := count) fun i =>
    (plane 0 i ||| plane 1 i ||| plane 2 i ||| plane 3 i).toInt32.toInt

/-- A packed array that has no negative number. -/
def Reader.packedNats : Reader (Array Nat) := fun json => do
  let numbers ← Reader.packed json
  require (numbers.all (0 ≤ ·)) "a number is negative"
  return numbers.map Int.toNat

end AnovaVerify
