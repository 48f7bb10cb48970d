import AnovaVerify.Rule
namespace AnovaVerify.Adaptive

/-- A one-shot plan is an adaptive learner. -/
def oneShotPlan (sub : Checker) (F : Family) (allowed : Option (List Nat)) : Rule Nat :=
  sub.upper (.oneShot F allowed 0)

end AnovaVerify.Adaptive
