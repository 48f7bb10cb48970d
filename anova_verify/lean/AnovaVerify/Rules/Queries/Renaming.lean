import AnovaVerify.Rules.Queries.Answers
import AnovaVerify.Rules.Queries.Lists
/-! Renaming the variables. -/
namespace AnovaVerify

/-- Bit `i` of the result is the old bit `names[i]`. -/
def rename (d : Nat) (names : Array Nat) (x : Nat) : Nat := tabulate (fun i => x.testBit names[i]!) 0 d

def Undoes (d : Nat) (back names : Array Nat) : Prop :=
  ∀ i < d, names[i]! < d ∧ back[names[i]!]! = i

instance : Decidable (Undoes d back names) := by unfold Undoes; infer_instance

/-- Accepts a permutation that keeps the allowed monomials and points. -/
def checkSymmetry (F : Family) (allowed : Option (List Nat)) (names : Array Nat) : Result Unit := do
  let back := (Array.range F.d).map names.idxOf
  require (names.size = F.d ∧ Undoes F.d back names ∧ Undoes F.d names back)
    "the symmetry is no permutation of the variables"
  require (allAmong (F.terms.map (rename F.d back)) F.terms) "the symmetry changes the monomials"
  require (∀ listed ∈ allowed, allUsable F.d allowed (listed.map (rename F.d names)))
    "the symmetry changes the allowed points"

end AnovaVerify
