import AnovaVerify.Rules.Codes.Symmetry
/-! The rules `null-vector`, `nonzero` and `zero-dimension`. -/
namespace AnovaVerify.Codes

def nullVector (c : Code) : Rule Nat := fun proof => do
  let s ← proof.get "support" (columnList c.length)
  let isWord : Bool ← match c.words with
    | .syndrome bits => pure (c.rows.map (fun row => s.countP row.testBit % 2 == 1) == bits)
    | .coset vector => do
      let columns ← syndromes c
      pure ((support vector).all (· < c.length) && sum (columns[·]!) (s ++ support vector) == 0)
    | _ => do
      let S ← Space.of c
      pure (sum S.syndrome s == 0 && sum S.flips s != 0)
  require isWord "these columns are no word"
  return s.length

def nonzero (c : Code) : Rule Bound := fun _ =>
  match c.words with
  | .syndrome _ | .coset _ => reject "this rule handles no syndrome and no coset"
  | _ => pure (some 1)

def zeroDimension (c : Code) : Rule Bound := fun _ => do
  let S ← Space.of c
  require (determines S.length S.syndrome S.flips) "there is a word"
  return none

end AnovaVerify.Codes
