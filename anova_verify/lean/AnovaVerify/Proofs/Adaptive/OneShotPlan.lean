import AnovaVerify.Math.Learns
import AnovaVerify.Rules.Adaptive.OneShotPlan
namespace AnovaVerify.Adaptive

theorem oneShotPlan_sound (sound : Checker.Sound sub) :
    (oneShotPlan sub F allowed).Shows (IsUpper (Adaptive F allowed)) := fun accepted =>
  have ⟨n, le, plan⟩ := sound.upper accepted
  ⟨n, le, OneShot.adaptive plan⟩

end AnovaVerify.Adaptive
