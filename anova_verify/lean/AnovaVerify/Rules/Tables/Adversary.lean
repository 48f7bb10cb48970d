import AnovaVerify.Rules.Adaptive.States
import AnovaVerify.Rules.Tables.Game
import AnovaVerify.Rules.Tables.Symmetry
namespace AnovaVerify.Tables
open Adaptive (larger)

/-- The bounds that steps have raised, and what counting needs for the other states. -/
structure Known where
  raised : Std.HashMap State Bound
  arity : Nat
  most : Nat

def Known.bound (known : Known) (state : State) : Bound :=
  match known.raised[state]? with
  | some bound => bound
  | none => some (state.counted known.arity known.most (2 ^ 20) 0)

def disjointStep (T : Answers) (state : State) (first : Nat) (others : List Nat) :
    Result Bound := do
  require (distinct (first :: others) ∧ ∀ m ∈ first :: others, ∃ entry ∈ state, entry.1 = m)
    "a member is listed twice, or is not alive"
  require (∀ q ∈ List.range T.queries,
    (others.countP fun m => T.answer m q != T.answer first q) ≤ 1)
    "two members differ from the first on the same query"
  return if ∃ m ∈ others, ∀ q ∈ List.range T.queries, T.answer m q = T.answer first q then none
    else some others.length

/-- The queries that remain if the adversary gives the worst answer; none if `q` is wasted. -/
def afterAsking (T : Answers) (known : Known) (state : State) (q : Nat) : Bound :=
  let given := state.map (T.answer ·.1 q)
  if given.all (· == given.headD 0) then none
  else (given.eraseDups.map fun symbol => known.bound (state.after T q symbol)).foldr larger
    (some 0)

def splitStep (T : Answers) (known : Known) (state : State) : Bound :=
  if state.length < 2 then some 0
  else ((List.range T.queries).filterMap (afterAsking T known state)).min?.map (· + 1)

/-- `back` is the inverse of a symmetry that renames the members by `renamed`. -/
def renamedStep (T : Answers) (known : Known) (state : State) (renamed : Array Nat)
    (back : Symmetry) :
    Result Bound := do
  require (∀ entry ∈ state, renamed[entry.1]! < T.members ∧ back.members[renamed[entry.1]!]! =
    entry.1)
    "the inverse is wrong"
  return known.bound ((state.map fun (m, lives) => (renamed[m]!, lives)).mergeSort (·.1 ≤ ·.1))

structure Step where
  state : State
  members : List Nat
  symmetry : List Nat

def readStep (T : Answers) (S : Symbols) (errors : Nat) (answers members symmetry : List Nat) :
    Result Step := do
  require (0 < errors ∨ distinct answers) "a step lists an answer twice"
  let state ← answers.foldlM (init := start T errors) fun state answer => do
    let some symbol :=
      S.given[answer / S.arity]?.bind (·[answer % S.arity]?) | reject "an answer is unknown"
    return state.after T (answer / S.arity) symbol
  return { state, members, symmetry }

def readSteps (T : Answers) (S : Symbols) (errors : Nat) (proof : Json) : Result (List Step) := do
  let sizes ← proof.get "sizes" .packedNats
  let numbers ← proof.get "numbers" .packedNats
  require (sizes.size % 3 = 0 ∧ sizes.sum = numbers.size) "the sizes do not fit the numbers"
  let starts := sizes.foldl (fun starts size => starts.push (starts.back! + size)) #[0]
  let part (i : Nat) := (numbers.extract starts[i]! starts[i + 1]!).toList
  (List.range (sizes.size / 3)).mapM fun i =>
    readStep T S errors (part (3 * i)) (part (3 * i + 1)) (part (3 * i + 2))

/-- A symmetry's map of the members, and the inverse symmetry. -/
def readBackwards (T : Answers) : Reader (Array Nat × Symmetry) := fun json => do
  let s ← Symmetry.read T json
  return (s.members, ← Symmetry.check T ⟨Hitting.inverse s.members, Hitting.inverse s.queries⟩)

def Step.bound (T : Answers) (symmetries : List (Array Nat × Symmetry)) (known : Known) :
    Step → Result Bound
  | ⟨state, first :: others, _⟩ => disjointStep T state first others
  | ⟨state, [], []⟩ => pure (splitStep T known state)
  | ⟨state, [], place :: more⟩ =>
    match symmetries[place]?, more with
    | some (renamed, back), [] => renamedStep T known state renamed back
    | _, _ => reject "expected one place in the symmetries"

def play (T : Answers) (symmetries : List (Array Nat × Symmetry)) (known : Known) :
    List Step → Result Known
  | [] => pure known
  | step :: rest => do
    let bound := larger (known.bound step.state) (← step.bound T symmetries known)
    play T symmetries { known with raised := known.raised.insert step.state bound } rest

def adversary (T : Answers) (errors : Nat) : Rule Bound := fun proof => do
  limit "wrong answers" errors 100
  let S ← Symbols.of T
  let symmetries ← proof.get "symmetries" (.eachOf (readBackwards T))
  let known ← play T symmetries ⟨{}, S.arity, errors + 1⟩ (← readSteps T S errors proof)
  return known.bound (start T errors)

end AnovaVerify.Tables
