import AnovaVerify.Rule
namespace AnovaVerify.OddCover

def noSets (sets : Poly) : Rule Bound := fun _ => do
  require (sets = []) "the collection is not empty"
  return none

end AnovaVerify.OddCover
