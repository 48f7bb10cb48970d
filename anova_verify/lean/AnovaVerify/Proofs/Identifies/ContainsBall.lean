import AnovaVerify.Proofs.Identifies.Reliable
import AnovaVerify.Rules.Identifies.ContainsBall
namespace AnovaVerify.Identifies

theorem containsBall_sound (sound : Checker.Sound sub) :
    (containsBall sub F points errors).Shows fun _ => Identifies F points errors := by
  intro proof _ accepted
  simp only [containsBall, bind_ok, require_ok, exists_unit] at accepted
  obtain ⟨ball, -, -, whole, weight, proved, above⟩ := accepted
  refine identifies_of_reliable fun f hf => Classical.byContradiction fun never => ?_
  refine Nat.not_lt.2 hf.2.2.2 <|
    (Rule.Shows.get sound.lower proved).lt above ⟨f, hf.isPoly, hf.2.2.1, rfl, fun x lt near => ?_⟩
  exact Bool.eq_false_iff.2 fun one => never ⟨x, reliable_ok whole (mem_heavy.2 ⟨lt, by omega⟩), one⟩

end AnovaVerify.Identifies
