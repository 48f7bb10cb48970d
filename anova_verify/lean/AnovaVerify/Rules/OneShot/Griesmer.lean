import AnovaVerify.Rule
import AnovaVerify.Rules.Families
namespace AnovaVerify.OneShot

def byGriesmer (F : Family) (errors : Nat) : Rule Bound := fun _ =>
  pure (some (griesmerSum F.mostApart (2 * errors + 1)))

end AnovaVerify.OneShot
