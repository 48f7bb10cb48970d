import AnovaVerify.Rules.Queries.Easier
import AnovaVerify.Proofs.Queries.Lists
import AnovaVerify.Math.Learns
/-! A way to ask for one question, with its points cut short, serves an easier one. -/
namespace AnovaVerify

theorem ones_of_lt (small : m < 2 ^ d) (le : d ≤ e) : ones e m = ones d m := by
  induction le with
  | refl => rfl
  | step le ih => simp [ones_top, ih, testBit_of_lt small le]

theorem value_cut (hf : IsPoly d f) : value f (x % 2 ^ d) = value f x := by
  rw [value, value, List.countP_congr]
  intro m hm
  have := @testBit_of_lt d m
  simp only [covers_iff, Nat.testBit_mod_two_pow]
  grind [hf.2 m hm]

theorem allowsAll_ok {small large : Family} (le : small.d ≤ large.d)
    (h : allowsAll small large = .ok ()) (hm : small.Allows m) : large.Allows m := by
  unfold allowsAll at h
  split at h
  next free =>
    refine ⟨Nat.lt_of_lt_of_le hm.1 (Nat.pow_le_pow_right (by omega) le), fun k hk => ?_,
      by simp [free.1]⟩
    rw [ones_of_lt hm.1 le]
    refine Nat.le_trans (Nat.le_min.2 ⟨?_, ones_le ..⟩) (free.2 k hk)
    cases degree : small.degree
    · exact ones_le ..
    · exact hm.2.1 _ degree
  next =>
    obtain ⟨terms, listed, h⟩ := bind_ok.1 h
    exact require_ok.1 h m (((Family.standardTerms_ok listed).2 m).2 hm)

/-- Without its first `k` points, a plan still differs on all but `k` of those that it did. -/
theorem countP_drop_ge (points : List Nat) : points.countP p ≤ (points.drop k).countP p + k := by
  have := congrArg (List.countP p) (List.take_append_drop k points)
  have := List.countP_le_length (p := p) (l := points.take k)
  simp only [List.countP_append, List.length_take] at *
  omega

theorem OneShot.cut {small : Family} (h : OneShot large many E n)
    (members : ∀ f, small.Member f → large.Member f)
    (usable : ∀ x, Usable large.d many x → Usable small.d few (x % 2 ^ small.d))
    (apart : e = 0 ∨ small.d = large.d) (fewer : k + 2 * e ≤ 2 * E) :
    ∃ m ≤ n - k, OneShot small few e m := by
  obtain ⟨points, distinct, inside, rfl, identifies⟩ := h
  let kept := (points.drop k).map (· % 2 ^ small.d)
  have same := (rising_spec kept).2
  have distinct' := nodup_of_rising (rising_rising kept)
  refine ⟨_, ?_, rising kept, distinct', fun x hx => ?_, rfl, fun f g hf hg ne => ?_⟩
  · simpa [kept] using distinct'.length_le_of_subset fun x => (same x).1
  · obtain ⟨y, hy, rfl⟩ := List.mem_map.1 ((same x).1 hx)
    exact usable y (inside y (List.mem_of_mem_drop hy))
  have often : 2 * e < kept.countP fun x => value f x != value g x := by
    have := identifies f g (members f hf) (members g hg) ne
    have := countP_drop_ge (p := fun x => value f x != value g x) (k := k) points
    simp only [kept, List.countP_map, Function.comp_def, value_cut hf.isPoly, value_cut hg.isPoly]
    omega
  rcases apart with rfl | whole
  · simpa only [Nat.mul_zero, List.countP_pos_iff, same] using often
  have : kept = points.drop k := (List.map_congr_left fun x hx =>
    Nat.mod_eq_of_lt (whole ▸ (inside x (List.mem_of_mem_drop hx)).1)).trans (List.map_id _)
  rwa [((List.perm_ext_iff_of_nodup distinct' (this ▸ distinct.sublist (List.drop_sublist ..))).2
    same).countP_eq]

theorem OneShot.more_than {F : Family} (h : OneShot F allowed E n) (some : 1 ≤ F.most) :
    2 * E < n := by
  obtain ⟨points, -, -, rfl, identifies⟩ := h
  obtain ⟨m, hm⟩ := List.exists_mem_of_length_pos (l := F.terms)
    (by rw [F.length_terms]; unfold Family.most at some; omega)
  have member : F.Member [m] := Family.member_iff.2 ⟨by simpa, some⟩
  exact Nat.lt_of_lt_of_le (identifies _ _ member F.member_nil (by simp)) List.countP_le_length

theorem gap_ok (ok : gap easy hard = .ok k) (h : hard.optimum.Reaches n) :
    ∃ m, m + k ≤ n ∧ easy.optimum.Reaches m := by
  simp only [gap, bind_ok, require_ok, pure_ok, exists_unit] at ok
  obtain ⟨⟨variables, terms, errors⟩, allows, mode, points, apart, rfl⟩ := ok
  have members (f) (hf : easy.F.Member f) : hard.F.Member f := Family.member_iff.2
    ⟨Family.sublist_terms.2 ⟨hf.1, fun m hm => allowsAll_ok variables allows (hf.2.1 m hm)⟩,
      Nat.le_trans hf.length_le terms⟩
  have usable (x) (hx : Usable hard.F.d hard.allowed x) :
      Usable easy.F.d easy.allowed (x % 2 ^ easy.F.d) :=
    ⟨Nat.mod_lt _ (Nat.two_pow_pos _), fun few h =>
      have ⟨many, listed, kept⟩ := points few h
      kept x (hx.2 many listed)⟩
  unfold Asking.optimum at h ⊢
  cases adaptive : hard.adaptive
  · simp only [adaptive, Bool.false_eq_true, if_false, Optimum.Reaches] at h
    simp only [Bool.not_false, true_and]
    generalize hk : (if 1 ≤ easy.F.most then 2 * (hard.errors - easy.errors) else 0) = k
    obtain ⟨m, le, plan⟩ := h.cut (k := k) members usable apart (by split at hk <;> omega)
    refine ⟨m, ?_, ?_⟩
    · have := h.more_than
      split at hk <;> omega
    · split
      · exact plan.adaptive
      · exact plan
  · simp only [adaptive, mode adaptive, if_true, Optimum.Reaches, adaptive_iff] at h ⊢
    exact ⟨n, by simp, h.simulate id _ usable members (fun _ _ _ _ => id)
      fun f _ hf _ => by simp [value_cut hf.isPoly]⟩

theorem easierQuestion_sound (sound : Checker.Sound sub) (hard : Asking) :
    (easierQuestion sub hard).Shows (IsLower hard.optimum.Reaches) := by
  intro proof _ accepted n h
  simp only [easierQuestion, bind_ok, pure_ok] at accepted
  obtain ⟨easy, -, more, easier, bound, proved, rfl⟩ := accepted
  obtain ⟨m, le, reaches⟩ := gap_ok easier h
  obtain ⟨b, rfl, _⟩ := Rule.Shows.get sound.lower proved m reaches
  exact ⟨b + more, rfl, by omega⟩

theorem harderQuestion_sound (sound : Checker.Sound sub) (easy : Asking) :
    (harderQuestion sub easy).Shows (IsUpper easy.optimum.Reaches) := by
  intro proof _ accepted
  simp only [harderQuestion, bind_ok, pure_ok] at accepted
  obtain ⟨hard, -, less, easier, bound, proved, rfl⟩ := accepted
  obtain ⟨n, _, reaches⟩ := Rule.Shows.get sound.upper proved
  obtain ⟨m, _, reaches⟩ := gap_ok easier reaches
  exact ⟨m, by omega, reaches⟩

end AnovaVerify
