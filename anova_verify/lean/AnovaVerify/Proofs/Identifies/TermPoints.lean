import AnovaVerify.Proofs.Identifies.Reliable
import AnovaVerify.Rules.Identifies.TermPoints
namespace AnovaVerify.Identifies

theorem termPoints_sound :
    (termPoints F points errors).Shows fun _ => Identifies F points errors := by
  intro proof _ accepted
  simp only [termPoints, bind_ok, require_ok, exists_unit] at accepted
  obtain ⟨bit, -, either, -, all⟩ := accepted
  split at all
  · exact identifies_of_terms fun m hm => reliable_ok all (F.mem_terms.2 hm)
  · exact identifies_of_opposite_terms (either.resolve_left ‹_›) fun m hm =>
      reliable_ok all (List.mem_map.2 ⟨m, F.mem_terms.2 hm, rfl⟩)

end AnovaVerify.Identifies
