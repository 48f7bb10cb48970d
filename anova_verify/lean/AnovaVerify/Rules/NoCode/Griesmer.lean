import AnovaVerify.Rule
import AnovaVerify.Rules.Families
namespace AnovaVerify.NoCode

def byGriesmer (n k distance : Nat) (dual : Option Nat) : Rule Unit := fun _ => do
  require (dual = none) "it does not handle a dual distance"
  require (0 < distance ∧ n < griesmerSum k distance) "the length meets Griesmer's bound"

end AnovaVerify.NoCode
