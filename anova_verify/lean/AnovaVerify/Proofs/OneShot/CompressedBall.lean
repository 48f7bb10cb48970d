import AnovaVerify.Math.Degree
import AnovaVerify.Rules.OneShot.CompressedBall
namespace AnovaVerify.OneShot

open NoCode

theorem ones_le_topDegree {F : Family} {m : Nat} (h : F.Allows m) : ones F.d m ≤ topDegree F := by
  unfold topDegree; split
  · have mem := F.mem_terms.2 h
    generalize F.terms = terms at mem
    induction terms <;> grind [polyDegree]
  · have := h.2.1; have := ones_le F.d m
    cases eq : F.degree <;> simp_all <;> omega

/-- If no light vector is orthogonal to the rows, their sums take any values at a few places. -/
theorem exists_sum_matching {d r : Nat} {rows places : List Nat} (short : rows.length ≤ r) (nodup : places.Nodup)
    (below : ∀ q ∈ places, q < d) (far : ∀ i ≤ places.length, ¬ DualWeight d rows i) (x : Nat) :
    ∃ y < 2 ^ r, ∀ q ∈ places, (linearMap rows y).testBit q = x.testBit q := by
  let W := rising ((List.range (2 ^ r)).map (linearMap rows))
  have mem {c} : c ∈ W ↔ ∃ y < 2 ^ r, linearMap rows y = c := by simp [W]
  have subspace : Subspace W := by
    refine ⟨nodup_of_rising (rising_rising _), mem.2 ⟨0, Nat.two_pow_pos r, by simp⟩, ?_⟩
    simp only [mem]
    rintro _ ⟨a, ha, rfl⟩ _ ⟨b, hb, rfl⟩
    exact ⟨a ^^^ b, Nat.xor_lt_two_pow ha hb, linearMap_xor ..⟩
  replace far (i) (le : i ≤ places.length) : ¬ DualWeight d W i := fun ⟨u, small, ⟨dual, nonzero⟩, size⟩ =>
    far i le ⟨u, small, ⟨fun row listed => by
      obtain ⟨i, lt, rfl⟩ := List.getElem_of_mem listed
      exact dual _ (mem.2 ⟨2 ^ i, Nat.pow_lt_pow_right (by decide) (Nat.lt_of_lt_of_le lt short), linearMap_unit lt⟩),
      nonzero⟩, size⟩
  suffices ∃ c ∈ W, ∀ q ∈ places, c.testBit q = x.testBit q by
    obtain ⟨c, hc, agrees⟩ := this
    obtain ⟨y, lt, eq⟩ := mem.1 hc
    exact ⟨y, lt, eq ▸ agrees⟩
  clear mem
  clear_value W
  induction places with
  | nil => exact ⟨0, subspace.zero, by simp⟩
  | cons p places ih =>
    obtain ⟨c, hc, agrees⟩ := ih (List.nodup_cons.1 nodup).2 (List.forall_mem_cons.1 below).2
      fun i le => far i (Nat.le_succ_of_le le)
    obtain ⟨flip, word, one, clear⟩ := subspace.exists_word nodup below far
    by_cases right : c.testBit p = x.testBit p
    · exact ⟨c, hc, List.forall_mem_cons.2 ⟨right, agrees⟩⟩
    · exact ⟨c ^^^ flip, subspace.closed c hc flip word, List.forall_mem_cons.2
        ⟨by simpa [one] using Bool.eq_not_of_ne right, fun q hq => by simp [agrees q hq, clear q hq]⟩⟩

theorem length_variables_le {d k : Nat} {f : Poly} (low : ∀ m ∈ f, ones d m ≤ k) :
    (f.flatMap (onesOf d)).length ≤ k * f.length := by
  induction f with
  | nil => simp
  | cons m f ih =>
    have := low m List.mem_cons_self; have := ih fun a ha => low a (List.mem_cons_of_mem _ ha)
    rw [List.flatMap_cons, List.length_append, length_onesOf, List.length_cons, Nat.mul_succ]; omega

theorem linearMap_lt {d : Nat} {rows : List Nat} (small : ∀ row ∈ rows, row < 2 ^ d) (y : Nat) :
    linearMap rows y < 2 ^ d := by
  have := Nat.two_pow_pos d
  induction rows generalizing y with
  | nil => exact this
  | cons row rows ih =>
    obtain ⟨first, others⟩ := List.forall_mem_cons.1 small
    exact Nat.xor_lt_two_pow (by split <;> assumption) (ih others _)

theorem length_rising_le (l : List Nat) : (rising l).length ≤ l.length :=
  (nodup_of_rising (rising_rising l)).length_le_of_subset fun _ => mem_rising.1

theorem compressedBall_sound (sound : Checker.Sound sub) :
    (compressedBall sub F allowed errors).Shows (IsUpper (OneShot F allowed errors)) := by
  intro proof _ accepted
  simp only [compressedBall, bind_ok, require_ok, pure_ok, exists_unit] at accepted
  generalize bchChecks .. = rows, rootCount .. = r at accepted
  obtain ⟨⟨rfl, rfl⟩, -, -, ⟨short, small⟩, weight, proved, above, rfl⟩ := accepted
  let points := (light r (topDegree F + 1)).map (linearMap rows)
  refine ⟨_, Nat.le_trans (length_rising_le points) (by simp [points, length_light]), _,
    nodup_of_rising (rising_rising points), ?_, rfl, identifies_iff.2 fun f hf => ?_⟩
  · simp only [mem_rising, points, List.forall_mem_map]
    exact fun y _ => ⟨linearMap_lt small y, by simp⟩
  have low (m) (hm : m ∈ f) := ones_le_topDegree (hf.2.1 m hm)
  have few : (rising (f.flatMap (onesOf F.d))).length ≤ 2 * (topDegree F * F.most) :=
    Nat.le_trans (length_rising_le _) <| Nat.le_trans (length_variables_le low) <|
      Nat.mul_left_comm .. ▸ Nat.mul_le_mul_left _ (F.difference_iff.1 hf).2.2
  obtain ⟨first, rest, eq⟩ := List.exists_cons_of_ne_nil hf.2.2.1
  obtain ⟨y, lt, agrees⟩ := exists_sum_matching (d := F.d) short (nodup_of_rising (rising_rising (f.flatMap (onesOf F.d))))
    (by simp +contextual [onesOf]) (fun i le dual => by have := (sound.lower proved).lt above dual; omega) first
  have one : value f (linearMap rows y) = true := by
    rw [← value_first (eq ▸ hf.1), ← eq, value, value, List.countP_congr fun m hm => ?_]
    simp only [covers_eq_all (hf.isPoly.2 m hm), List.all_eq_true]
    exact forall₂_congr fun q hq => by rw [agrees q (mem_rising.2 (List.mem_flatMap.2 ⟨m, hm, hq⟩))]
  refine Nat.pos_of_ne_zero fun never => Bool.false_ne_true <| Eq.trans (.symm ?_) one
  refine (degreeBelow_value (fun m hm => ⟨hf.isPoly.2 m hm, low m hm⟩) rows).vanishes (fun z small few => ?_) y lt
  simpa using List.countP_eq_zero.1 never _ (mem_rising.2 (List.mem_map_of_mem (mem_light.2 ⟨small, few⟩)))

end AnovaVerify.OneShot
