import AnovaVerify.Rules.Columns.Symmetric
import AnovaVerify.Rules.Queries.Lists
/-! Parts of a family that the symmetric search can take. -/
namespace AnovaVerify.Columns

def DistinctTerms (F : Family) (terms : List Nat) : Prop := distinct terms ∧ ∀ m ∈ terms, F.Allows m

instance : Decidable (DistinctTerms F terms) := by unfold DistinctTerms; infer_instance

/-- The generators alone, or their products up to degree `j + 1`. -/
def generated (generators : List Nat) : (higher : Option Nat) → List Nat
  | none => generators
  | some j => combinations (· ||| ·) 0 generators (j + 1)

/-- True if no `n` points separate the members whose terms are generated in this way. -/
def generatedImpossible (F : Family) (n : Nat) (generators : List Nat) (higher : Option Nat) : Bool :=
  0 < F.most && DistinctTerms F (generated generators higher) && distinct generators &&
    generators.all (F.Member [·]) && Symmetric.impossible ⟨n, F.most, higher⟩ generators.length

/-- True if the sums of these monomials outnumber the answers. -/
def tooMany (F : Family) (n : Nat) (terms : List Nat) : Bool :=
  n < ceilLog (volume terms.length (F.most + 1))

end AnovaVerify.Columns
