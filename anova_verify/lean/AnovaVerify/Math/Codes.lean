import AnovaVerify.Math.Family
/-! The answers on a plan form a code, so the bounds of Hamming and Griesmer apply. -/
namespace AnovaVerify
variable {F : Family} {errors n : Nat} {allowed : Option (List Nat)}

/-- Disjoint balls of answers fit in the cube. A ball `(f, r)` has the answers that differ from
those of `f` in fewer than `r` places. -/
theorem packing (points : List Nat) (balls : List (Poly × Nat))
    (apart : balls.Pairwise fun a b => a.2 = 0 ∨ b.2 = 0 ∨
      a.2 + b.2 ≤ (points.countP fun x => value a.1 x != value b.1 x) + 1) :
    (balls.map fun a => volume points.length a.2).sum ≤ 2 ^ points.length := by
  induction points generalizing balls with
  | nil =>
    induction apart with
    | nil => simp
    | @cons a rest apart _ ih =>
      obtain ⟨f, _ | r⟩ := a
      · simpa using ih
      · have empty : ∀ b ∈ rest, volume 0 b.2 = 0 := fun b hb => by
          rw [show b.2 = 0 by have := apart b hb; simp at this; omega, volume_zero]
        simp [List.map_congr_left empty, List.map_const']
  | cons x points ih =>
    let shrink (v : Bool) (a : Poly × Nat) := (a.1, if value a.1 x = v then a.2 else a.2 - 1)
    have half (v) := ih (balls.map (shrink v)) (List.pairwise_map.2 (apart.imp fun {a b} => by
      simp only [shrink, List.countP_cons]
      cases value a.1 x <;> cases value b.1 x <;> cases v <;> simp <;> omega))
    have split (l : List (Poly × Nat)) : (l.map fun a => volume (points.length + 1) a.2).sum =
        ((l.map (shrink false)).map fun a => volume points.length a.2).sum +
        ((l.map (shrink true)).map fun a => volume points.length a.2).sum := by
      induction l with
      | nil => rfl
      | cons a l ih =>
        simp only [List.map_cons, List.sum_cons, ih]
        obtain ⟨f, _ | r⟩ := a <;> cases h : value f x <;> simp [shrink, h, volume_pascal] <;> omega
    have := half false; have := half true
    rw [List.length_cons, split]; omega

theorem OneShot.hamming (h : OneShot F allowed errors n) :
    F.memberCount * volume n (errors + 1) ≤ 2 ^ n := by
  obtain ⟨points, _, _, rfl, identifies⟩ := h
  have := packing points (F.members.map (·, errors + 1)) <| List.pairwise_map.2 <|
    F.nodup_members.imp_of_mem fun hf hg ne => by
      have := identifies _ _ (Family.mem_members.1 hf) (Family.mem_members.1 hg) ne
      simp only; omega
  simpa [Function.comp_def, List.map_const', F.length_members] using this

theorem griesmerSum_succ (t distance : Nat) :
    griesmerSum (t + 1) distance = distance + griesmerSum t ((distance + 1) / 2) := by
  rw [griesmerSum]; split
  · cases t <;> simp [griesmerSum, *]; omega
  · rfl

/-- Delete the points where a lightest word is 1. What remains has half the distance. -/
theorem griesmer_le {t distance : Nat} {terms points : List Nat} (rises : terms.Pairwise (· < ·))
    (many : t ≤ terms.length)
    (far : ∀ f, f.Sublist terms → f ≠ [] → distance ≤ points.countP (value f)) :
    griesmerSum t distance ≤ points.length := by
  induction t generalizing distance terms points with
  | zero => simp [griesmerSum]
  | succ t ih =>
    obtain ⟨c, ⟨sub, nonzero⟩, lightest⟩ := exists_least (fun f => points.countP (value f))
      (P := fun f => f.Sublist terms ∧ f ≠ []) ⟨.refl terms, List.ne_nil_of_length_pos (by omega)⟩
    obtain ⟨m, hm⟩ := List.exists_mem_of_ne_nil _ nonzero
    have weight := far c sub nonzero
    have rest := @ih ((distance + 1) / 2) (terms.erase m) (points.filter fun x => ¬ value c x)
      (rises.erase m) (by rw [List.length_erase_of_mem (sub.subset hm)]; omega) fun f part some => by
      have whole := part.trans List.erase_sublist
      have ne : f ≠ c := fun eq => (nodup_of_rising rises).not_mem_erase (part.subset (eq ▸ hm))
      have := lightest f ⟨whole, some⟩
      have := lightest (add f c) ⟨sublist_of_rising (rising_add (rises.sublist whole) (rises.sublist sub))
        rises fun a ha => (mem_of_mem_add ha).elim (whole.subset ·) (sub.subset ·), mt eq_of_add_eq_nil ne⟩
      have count (l : List Nat) : l.countP (value f) + l.countP (value (add f c)) =
          l.countP (value c) + 2 * (l.filter fun x => ¬ value c x).countP (value f) := by
        induction l with
        | nil => rfl
        | cons x l ih =>
          cases hf : value f x <;> cases hc : value c x <;> simp [value_add, hf, hc] at ih ⊢ <;> omega
      have := count points
      omega
    rw [← List.countP_eq_length_filter] at rest
    have := List.length_eq_countP_add_countP (value c) (l := points)
    rw [griesmerSum_succ]; omega

theorem OneShot.griesmer (h : OneShot F allowed errors n) :
    griesmerSum F.mostApart (2 * errors + 1) ≤ n := by
  obtain ⟨points, _, _, rfl, identifies⟩ := h
  have size : (F.terms.take F.mostApart).length = F.mostApart := by
    rw [List.length_take, F.length_terms, Family.mostApart]; omega
  refine griesmer_le F.rising_terms.take (Nat.le_of_eq size.symm) fun f sub nonzero => ?_
  have ⟨rises, allowed⟩ := Family.sublist_terms.1 (sub.trans (List.take_sublist ..))
  exact identifies_iff.1 identifies f ⟨rises, allowed, nonzero, size ▸ sub.length_le⟩

end AnovaVerify
