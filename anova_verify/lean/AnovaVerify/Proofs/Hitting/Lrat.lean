import AnovaVerify.Proofs.Formula.Blocks
import AnovaVerify.Proofs.Formula.Counting
import AnovaVerify.Proofs.Formula.Refute
import AnovaVerify.Proofs.Hitting.Cases
import AnovaVerify.Rules.Hitting.Lrat
namespace AnovaVerify.Hitting

open Formula

theorem countP_below (c t : Nat) : (List.range c).countP (· < t) = min t c := by
  induction c with
  | zero => simp
  | succ c ih => rw [List.range_succ, List.countP_append, ih, List.countP_singleton]; grind

theorem holds_smallPlan {P : Problem} {M : Model (Nat → Nat)} (admits : P.Admits Plan n) (le : n ≤ most)
    (plan : Plan M.solution) : M.Holds (smallPlan P most) := by
  refine keeps_freshTable.bind fun x means => ?_
  have asked (queries : List Nat) (known : ∀ q ∈ queries, q < P.width) :
      (queries.flatMap fun q => (List.range P.copies).map (x q)).countP M.val = (queries.map M.solution).sum := by
    rw [List.countP_flatMap, List.map_congr_left fun q hq => ?_]
    rw [Function.comp, List.countP_map, ← Nat.min_eq_left (admits.copies _ plan q (known q hq)), ← countP_below]
    exact tally_congr (means q (known q hq))
  refine .andThen (holds_clauseFor fun (q, j) listed => ?_) (.andThen (holds_count (Nat.zero_le _) ?_) ?_)
  · obtain ⟨hq, hj⟩ : q < P.width ∧ j < P.copies - 1 := by simpa using listed
    simp [means q hq j (by omega), means q hq (j + 1) (by omega)]; omega
  · rw [tally_getD _ no M.val, asked _ (by simp)]
    exact Nat.le_trans (admits.size _ plan) le
  refine (keeps_each_unit fun row listed => ?_).bind fun _ _ => keeps_pure trivial
  have listed := Array.mem_toList_iff.1 listed
  have enough := asked row (admits.rows row listed) ▸ admits.meets _ plan row listed
  split
  · exact holds_clause (List.any_eq_true.2 (List.countP_pos_iff.1 (Nat.lt_of_lt_of_le (by omega) enough)))
  · exact holds_count (by rwa [tally_getD _ no M.val]) tally_le

theorem hittingLrat_bounds : Bounds hittingLrat := by
  intro P _ proof bound Plan n accepted admits _
  simp only [hittingLrat, bind_ok, pure_ok, exists_unit] at accepted
  obtain ⟨most, -, refuted, rfl⟩ := accepted
  obtain ⟨x, plan⟩ := admits.some
  exact Nat.le_of_not_lt fun lt => refute_sound refuted x fun M solution =>
    holds_smallPlan admits (by omega) (solution ▸ plan)

end AnovaVerify.Hitting
