import AnovaVerify.Rules.Identifies.DifferenceLrat
import AnovaVerify.Proofs.Queries.Lists
import AnovaVerify.Proofs.Formula.Blocks
import AnovaVerify.Proofs.Formula.Counting
import AnovaVerify.Proofs.Formula.Refute
/-! Each difference that is 1 at too few of the points extends to a model of the formula. -/
namespace AnovaVerify.Identifies
open Formula

theorem holds_lightDifference {M : Model Poly} (distinct : terms.Nodup) (hf : M.solution.Nodup)
    (inside : M.solution ⊆ terms) (nonzero : M.solution ≠ []) (short : M.solution.length ≤ most)
    (light : points.countP (value M.solution) ≤ 2 * errors) :
    M.Holds (lightDifference terms most points errors) := by
  refine keeps_fresh.bind fun c hc => ?_
  have total : tally terms.length (M.val <| c ·) = M.solution.length := by
    rw [tally_congr hc, tally_getD terms 0 (· ∈ M.solution), length_eq_countP_mem hf distinct inside]
  refine (keeps_each M.val (value M.solution) fun x _ => keeps_parity.imp fun l hl => ?_).bind
    fun values means => ?_
  · rw [hl, value, ← countP_mem hf distinct inside, ← tally_getD terms 0, List.countP_map,
      List.countP_filter]
    congr 2
    exact tally_congr fun k hk => by rw [Function.comp, hc k hk, Bool.and_comm]
  refine .andThen (holds_clause ?_) (.andThen (holds_count (Nat.zero_le _) (total ▸ short)) ?_)
  · simpa using List.countP_pos_iff.1 (total ▸ List.length_pos_iff.2 nonzero : 0 < tally _ _)
  refine holds_count (Nat.zero_le _) ?_
  have := congrArg (List.countP id) means
  simp only [List.countP_map, Function.id_comp] at this
  rwa [tally_getD values no M.val, this]

theorem differenceLrat_sound :
    (differenceLrat F points errors).Shows fun _ => Identifies F points errors := by
  intro proof _ accepted
  obtain ⟨terms, listed, refuted⟩ := bind_ok.1 accepted
  have ⟨distinct, allowed⟩ := Family.standardTerms_ok listed
  refine identifies_iff.2 fun f ⟨rising, inside, nonzero, short⟩ => Nat.not_le.1 fun light => ?_
  refine refute_sound refuted f fun M solution => ?_
  subst solution
  exact holds_lightDifference distinct (rising.imp Nat.ne_of_lt)
    (fun m hm => (allowed m).2 (inside m hm)) nonzero short light

end AnovaVerify.Identifies
