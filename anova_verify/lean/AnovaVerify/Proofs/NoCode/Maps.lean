import AnovaVerify.Math.Derived
import AnovaVerify.Proofs.Queries.Lists
import AnovaVerify.Rules.NoCode.Maps
namespace AnovaVerify.NoCode

variable {S : Shape} {M : List Nat}

def xorSum (vectors : List Nat) : Nat := vectors.foldr (· ^^^ ·) 0

structure Shape.Matrix (S : Shape) (M : List Nat) : Prop where
  nodup : M.Nodup
  size : M.length = S.n
  small : ∀ v ∈ M, v < 2 ^ S.r
  odd : ∀ v ∈ M, S.odd v
  outer : M.countP S.outer = S.j
  apart : ∀ u ∈ M, ∀ s ⊆ M, u ∉ s → s.length + 1 < S.distance → xorSum s ≠ u

theorem linearMap_xor (images : List Nat) (a b : Nat) :
    linearMap images (a ^^^ b) = linearMap images a ^^^ linearMap images b := by
  induction images generalizing a b with
  | nil => simp [linearMap]
  | cons image images ih =>
    simp only [linearMap, Nat.xor_div_two, ih, Nat.xor_mod_two_eq_one]
    have turn (x y) : x ^^^ (image ^^^ y) = image ^^^ (x ^^^ y) := by ac_rfl
    by_cases ha : a % 2 = 1 <;> by_cases hb : b % 2 = 1 <;>
      simp only [ha, hb] <;> simp [Nat.xor_assoc, turn (linearMap images (a / 2)), xor_cancel]

@[simp] theorem linearMap_zero (images : List Nat) : linearMap images 0 = 0 := by
  simpa using linearMap_xor images 0 0

theorem linearMap_unit {images : List Nat} {i : Nat} (lt : i < images.length) :
    linearMap images (2 ^ i) = images[i] := by
  induction images generalizing i with
  | nil => simp at lt
  | cons image images ih =>
    obtain _ | i := i; simp [linearMap]
    simpa [linearMap, Nat.pow_succ] using ih (Nat.lt_of_succ_lt_succ lt)

/-- A vector is the sum of the units at its ones. -/
theorem by_units {P : Nat → Prop} {r x : Nat} (small : x < 2 ^ r) (zero : P 0)
    (unit : ∀ i < r, x.testBit i → P (2 ^ i)) (sum : ∀ a b, P a → P b → P (a ^^^ b)) : P x := by
  suffices ∀ m ≤ r, P (x % 2 ^ m) from Nat.mod_eq_of_lt small ▸ this r (Nat.le_refl r)
  intro m le
  induction m with
  | zero => simpa [Nat.mod_one]
  | succ m ih =>
    have step : x % 2 ^ (m + 1) = x % 2 ^ m ^^^ if x.testBit m then 2 ^ m else 0 :=
      Nat.eq_of_testBit_eq fun i => by split <;> simp [Nat.testBit_two_pow] <;> grind
    rw [step]; exact sum _ _ (ih (by omega)) (by split; exact unit m le ‹_›; exact zero)

/-- Two equations that agree on the units agree everywhere. -/
theorem Additive.comp_eq {f g : Nat → Bool} (hf : Additive f) (hg : Additive g) {images : List Nat} {r x : Nat}
    (small : x < 2 ^ r) (units : ∀ i < r, f (linearMap images (2 ^ i)) = g (2 ^ i)) :
    f (linearMap images x) = g x :=
  by_units (P := fun x => f (linearMap images x) = g x) small (by simp [hf.zero, hg.zero])
    (fun i lt _ => units i lt) fun a b ha hb => by rw [linearMap_xor, hf, hg, ha, hb]

theorem ones_two_pow (r i : Nat) : ones r (2 ^ i) = if i < r then 1 else 0 := by
  rw [ones, ← List.count_range (a := i), List.count]
  exact List.countP_congr (by simp [Nat.testBit_two_pow]; omega)

theorem Shape.odd_unit {i : Nat} (lt : i < S.r) : S.odd (2 ^ i) := by simp [Shape.odd, ones_two_pow, lt]

theorem Shape.additive_odd (S : Shape) : Additive S.odd := additive_oddAt _

theorem Shape.additive_outer (S : Shape) : Additive S.outer := fun a b => by
  simp [Shape.outer, Bool.and_xor_distrib_left]

theorem Shape.Keeps.undo (keeps : S.Keeps back there) {x : Nat} (small : x < 2 ^ S.r) :
    linearMap back x < 2 ^ S.r ∧ linearMap there (linearMap back x) = x :=
  by_units (P := fun x => linearMap back x < 2 ^ S.r ∧ linearMap there (linearMap back x) = x) small
    (by simp [Nat.two_pow_pos]) (fun i lt _ => ⟨(keeps i lt).1, (keeps i lt).2.2.2⟩)
    fun a b ha hb => by simp only [linearMap_xor, ha.2, hb.2, Nat.xor_lt_two_pow ha.1 hb.1, and_self]

theorem linearMap_xorSum (images s : List Nat) : linearMap images (xorSum s) = xorSum (s.map (linearMap images)) := by
  induction s <;> simp_all [xorSum, linearMap_xor]

theorem Shape.Matrix.injective (matrix : S.Matrix M) (keeps : S.Keeps back there) :
    ∀ a ∈ M, ∀ b ∈ M, linearMap back a = linearMap back b → a = b := fun a ha b hb eq => by
  rw [← (keeps.undo (matrix.small a ha)).2, eq, (keeps.undo (matrix.small b hb)).2]

theorem Shape.Matrix.map (matrix : S.Matrix M) (keeps : S.Keeps back there) :
    S.Matrix (M.map (linearMap back)) := by
  have undo (v) (hv : v ∈ M) := keeps.undo (matrix.small v hv)
  refine ⟨nodup_map matrix.nodup (matrix.injective keeps), by simp [matrix.size],
    List.forall_mem_map.2 fun v hv => (undo v hv).1, List.forall_mem_map.2 fun v hv => ?_, ?_,
    List.forall_mem_map.2 fun u hu s sub fresh short eq => ?_⟩
  · rw [S.additive_odd.comp_eq S.additive_odd (matrix.small v hv)
      fun i lt => (keeps i lt).2.1.trans (S.odd_unit lt).symm, matrix.odd v hv]
  · rw [← matrix.outer, List.countP_map]
    exact List.countP_congr fun v hv => by
      rw [Function.comp, S.additive_outer.comp_eq S.additive_outer (matrix.small v hv) fun i lt => (keeps i lt).2.2.1]
  · have origin (w) (hw : w ∈ s.map (linearMap there)) : w ∈ M ∧ linearMap back w ∈ s := by
      obtain ⟨_, hs, rfl⟩ := List.mem_map.1 hw
      obtain ⟨v, hv, rfl⟩ := List.mem_map.1 (sub hs)
      rw [(undo v hv).2]; exact ⟨hv, hs⟩
    refine matrix.apart u hu _ (fun w hw => (origin w hw).1) (fun hw => fresh (origin u hw).2) (by simpa) ?_
    rw [← linearMap_xorSum, eq, (undo u hu).2]

theorem Shape.inverse_ok (h : S.inverse places source target = .ok map) :
    S.Keeps map.back map.there ∧ source ⊆ target.map (linearMap map.back) := by
  simp only [Shape.inverse, bind_ok, require_ok, pure_ok, exists_unit] at h
  obtain ⟨-, -, ⟨keeps, onto⟩, rfl⟩ := h
  exact ⟨keeps, onto⟩

end AnovaVerify.NoCode
