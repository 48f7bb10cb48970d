import AnovaVerify.Rules.Codes.Space
/-! Permutations of the columns that map words to words. -/
namespace AnovaVerify.Codes

def columnList (n : Nat) : Reader (List Nat) := fun json => do
  let columns ← Reader.listOf .nat json
  require (columns.all (· < n)) s!"expected columns below {n}"
  require (distinct columns) "a column is listed twice"
  return columns

def permutation (n : Nat) : Reader (Array Nat) := fun json => do
  let columns ← columnList n json
  require (columns.length = n) s!"expected all {n} columns"
  return columns.toArray

/-- Whether the permutation maps each word of `S` to one of `T`. -/
def Space.maps (S T : Space) (p : Array Nat) : Bool :=
  S.carries (fun j => T.syndrome p[j]!) fun j => T.flips p[j]!

def automorphisms (S : Space) (proof : Json) : Result (List (Array Nat)) := do
  let single ← proof.get? "automorphism" .json
  let listed ← proof.getD "automorphisms" (.listOf .json) []
  let found ← (single.toList ++ listed).mapM (permutation S.length)
  require (allAtOnce found (S.maps S)) "a permutation is no automorphism"
  return found

/-- A name for each column's orbit, and how many steps lead there. The name is the orbit's least
`wanted` column, or `n` if it has none. Nothing is proved of these: `clusters` tests them. -/
def orbits (n : Nat) (wanted : Nat → Bool) (generators : List (Array Nat)) :
    Array Nat × Array Nat := Id.run do
  let inverses := generators.map fun p => n.fold (fun j _ inverse => inverse.set! p[j]! j) p
  let mut names := Array.replicate n n
  let mut steps := Array.replicate n 0
  for root in [0 : n] do
    if names[root]! < n || !wanted root then continue
    names := names.set! root root
    let mut waiting := [root]
    repeat
      let j :: rest := waiting | break
      waiting := rest
      for inverse in inverses do
        if names[inverse[j]!]! == n then
          names := names.set! inverse[j]! root
          steps := steps.set! inverse[j]! (steps[j]! + 1)
          waiting := inverse[j]! :: waiting
  return (names, steps)

end AnovaVerify.Codes
