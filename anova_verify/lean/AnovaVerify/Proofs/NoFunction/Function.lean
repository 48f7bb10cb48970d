import AnovaVerify.Rules.NoFunction.Function
namespace AnovaVerify.NoFunction

theorem function_sound : (function c).Shows fun _ => ¬ NoFunction c := by
  intro proof _ accepted
  simp only [function, bind_ok, require_ok, exists_unit] at accepted
  obtain ⟨-, f, -, meets⟩ := accepted
  exact fun none => none ⟨f, meets⟩

end AnovaVerify.NoFunction
