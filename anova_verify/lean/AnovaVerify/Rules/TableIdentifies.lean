import Std.Data.HashMap.Basic
import AnovaVerify.Rules.Codes.Linear
/-! The rules for `table-identifies`. Each is the definition. -/
namespace AnovaVerify.TableIdentifies

def differences (T : Answers) (asked : List Nat) (m other : Nat) : Nat :=
  asked.countP fun q => T.answer m q != T.answer other q

def twoMembers (T : Answers) (asked : List Nat) (errors : Nat) : Rule Unit := fun proof => do
  let first ← proof.get "first" .nat
  let second ← proof.get "second" .nat
  require (first < T.members ∧ second < T.members ∧ first ≠ second) "expected two members"
  require (differences T asked first second ≤ 2 * errors) "they differ on too many queries"

def distinctRows (T : Answers) (asked : List Nat) (errors : Nat) : Rule Unit := fun _ => do
  require (errors = 0) "this rule handles no wrong answers"
  let members :=
    Std.HashMap.ofList ((List.range T.members).map fun m => (asked.map (T.answer m), m))
  require (∀ m ∈ List.range T.members, members[asked.map (T.answer m)]! = m)
    "two members give the same answers"

def allPairs (T : Answers) (asked : List Nat) (errors : Nat) : Rule Unit := fun _ =>
  require (Codes.allAtOnce (List.range T.members) fun m =>
    m.all fun other _ => 2 * errors < differences T asked m
      other) "two members differ on too few queries"

def provedRules (_ : Checker) (T : Answers) (asked : List Nat) (errors : Nat) : Table Unit :=
  [("distinct-rows", distinctRows T asked errors), ("all-pairs", allPairs T asked errors)]

def refutedRules (_ : Checker) (T : Answers) (asked : List Nat) (errors : Nat) : Table Unit :=
  [("two-members", twoMembers T asked errors)]

end AnovaVerify.TableIdentifies
