import AnovaVerify.Math.Derived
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

open NoCode

/-- The polynomial with those of the first `m` allowed monomials at which `x` has a one. -/
def Family.sumOf (F : Family) (m x : Nat) : Poly := (onesOf m x).map (F.terms[·]!)

theorem Family.additive_sumOf (F : Family) (m p : Nat) : Additive fun x => value (F.sumOf m x) p := by
  have same (x : Nat) : value (F.sumOf m x) p = oddAt ((List.range m).filter fun i => covers p F.terms[i]!) x := by
    simp only [value, sumOf, onesOf, oddAt, List.countP_map, List.countP_filter, Function.comp, Bool.and_comm]
  simpa only [same] using additive_oddAt _

theorem Family.difference_sumOf {m x : Nat} (fits : m ≤ F.termCount) (hx : x ∈ List.range (2 ^ m))
    (nonzero : x ≠ 0) (light : ones m x ≤ F.mostApart) : F.Difference (F.sumOf m x) := by
  have size : (F.sumOf m x).length = ones m x := by rw [sumOf, List.length_map, length_onesOf]
  have listed : (List.range F.termCount).map (F.terms[·]!) = F.terms :=
    List.ext_getElem (by simp [F.length_terms]) (by simp +contextual [F.length_terms])
  have sub : (F.sumOf m x).Sublist F.terms := by
    have := ((List.filter_sublist (p := x.testBit)).trans (List.range_sublist.2 fits)).map (F.terms[·]!)
    rwa [listed] at this
  have ⟨rises, allowed⟩ := sublist_terms.1 sub
  exact ⟨rises, allowed, List.ne_nil_of_length_pos (size ▸ ones_pos (List.mem_range.1 hx) nonzero), size ▸ light⟩

/-- The answers to the sums of `t` monomials form a code. -/
theorem OneShot.answerCode {length : Nat} (h : OneShot F allowed errors n) (fits : n ≤ length) :
    HasCode length F.mostApart (2 * errors + 1) := by
  obtain ⟨points, _, _, rfl, identifies⟩ := h
  refine ((subspace_range F.mostApart).code (by simp) _ (F.additive_sumOf F.mostApart) points fits (by omega)
    fun x hx nonzero => ?_).imp fun _ => And.left
  exact identifies_iff.1 identifies _ (F.difference_sumOf (Nat.min_le_right ..) hx nonzero (ones_le ..))

/-- So do the sums of `m` monomials that vanish on all but `2 * errors` points of a plan. -/
theorem OneShot.nullCode {m queries : Nat} (h : OneShot F allowed errors n) (fits : m ≤ F.termCount)
    (fewer : queries ≤ m) (short : n ≤ queries + 2 * errors) : HasCode m (m - queries) (F.mostApart + 1) := by
  obtain ⟨points, _, _, rfl, identifies⟩ := h
  obtain ⟨V, subspace, large, all⟩ := (subspace_range m).solutions _ (F.additive_sumOf m) (points.take queries)
    (k := m - queries) (by rw [List.length_range]; exact Nat.pow_le_pow_right (by decide) (by simp; omega))
  refine subspace.punctured large (List.range m) (by simp) (by omega) fun x hx nonzero =>
    Nat.lt_of_not_le fun light => ?_
  have far := identifies_iff.1 identifies _ (F.difference_sumOf fits (all x hx).1 nonzero light)
  rw [← List.take_append_drop queries points, List.countP_append,
    List.countP_eq_zero.2 (by simpa using (all x hx).2), Nat.zero_add] at far
  have := Nat.lt_of_lt_of_le far List.countP_le_length
  rw [List.length_drop] at this; omega

theorem OneShot.griesmer (h : OneShot F allowed errors n) :
    griesmerSum F.mostApart (2 * errors + 1) ≤ n :=
  (h.answerCode (Nat.le_refl n)).griesmer (by omega)

end AnovaVerify
