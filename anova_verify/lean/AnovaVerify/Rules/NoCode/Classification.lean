import AnovaVerify.Read.Packed
import AnovaVerify.Rules.NoCode.Case
namespace AnovaVerify.NoCode

/-- A packed array of 1 to `most` rows. -/
def packedRows (width most : Nat) : Reader (List (List Nat)) := fun json => do
  let numbers ← Reader.packedNats json
  let count := numbers.size / width
  require (numbers.size = count * width ∧ 1 ≤ count ∧ count ≤ most) s!"expected 1 to {most} rows of {width}"
  return (List.range count).map fun i => (numbers.extract (i * width) (i * width + width)).toList

inductive Step where
  | add (v : Nat)
  | symmetries (rows : List (List Nat))
  | like (rows : List (List Nat))
  | thin
  | close

def Step.read (r : Nat) : Reader Step := fun json => do
  if let some v ← json.get? "add" .nat then return .add v
  if let some rows ← json.get? "symmetries" (packedRows r 8) then return .symmetries rows
  if let some rows ← json.get? "like" (packedRows (r + 2) 4096) then return .like rows
  if let some flag ← json.get? "thin" .bool then require flag "expected true"; return .thin
  require (← json.get "close" .bool) "expected true"
  return .close

/-- The columns of the closed cases, by their number. -/
abbrev Shelf := Array (Array (List Nat))

/-- The vector of a row, with which the case is an image of a closed one. -/
def Case.like (S : Shape) (case : Case) (shelf : Shelf) (row : List Nat) : Result Nat := do
  let v :: number :: places := row | reject "a row is too short"
  require (v ∈ case.live) "the vector is not live"
  let some source := shelf[case.columns.length + 1]?.bind (·[number]?) | reject "no such case is closed"
  let _ ← S.inverse places source (v :: case.columns)
  return v

/-- Accepts if the steps close `case` and each of the cases `before` it, and then end. -/
def follow (S : Shape) (shelf : Shelf) (case : Case) (before : List Case) : List Step → Result Unit
  | [] => reject "a case is left open"
  | .add v :: steps => do
    require (v ∈ case.live ∧ case.columns.length + 1 < S.n) "the vector is not live, or the case is full"
    follow S shelf (case.add S v) (case :: before) steps
  | .symmetries rows :: steps => do
    let maps ← rows.mapM (S.inverse · case.columns case.columns)
    let case := { case with maps }
    follow S shelf (case.strike case.leaving) before steps
  | .like rows :: steps => do
    follow S shelf (case.strike (← rows.mapM (case.like S shelf))) before steps
  | .thin :: steps => follow S shelf (case.thin S) before steps
  | .close :: steps => do
    require (case.tooFew S) "the case has vectors enough"
    match before with
    | [] => require (steps.isEmpty ∧ case.columns = S.units) "a step follows the last case"
    | parent :: before =>
      let v := case.columns.headD 0
      require (case.columns = v :: parent.columns) "the case does not continue the one before"
      follow S (shelf.modify case.columns.length (·.push case.columns)) (parent.strike [v]) before steps

def classification (n k distance : Nat) (dual : Option Nat) : Rule Unit := fun proof => do
  let S : Shape := ⟨n + distance % 2, n + distance % 2 - k, dual.getD 0, distance + distance % 2⟩
  require (1 ≤ k ∧ 1 ≤ S.r ∧ 4 ≤ S.distance ∧ (dual = none ∨ distance % 2 = 0))
    "the redundancy must be at least 1, and the even distance at least 4"
  limit "checks in a classification" S.r 22
  limit "columns in a classification" S.n 1024
  follow S (.replicate (S.n + 1) #[]) S.first [] (← proof.get "steps" (.listOf (Step.read S.r)))

end AnovaVerify.NoCode
