import AnovaVerify.Math.Family
import AnovaVerify.Proofs.NoCode.Checks
/-! The degree of a function by its derivatives, which a linear substitution does not raise. -/
namespace AnovaVerify
open NoCode
variable {k : Nat} {g h : Nat → Bool}

/-- Any `k` derivatives make the function zero. -/
def DegreeBelow : Nat → (Nat → Bool) → Prop
  | 0, g => ∀ y, g y = false
  | k + 1, g => ∀ a, DegreeBelow k fun y => g (y ^^^ a) ^^ g y

theorem degreeBelow_zero (k : Nat) : DegreeBelow k fun _ => false := by
  induction k <;> simp_all [DegreeBelow]

theorem DegreeBelow.congr (hg : DegreeBelow k g) (same : ∀ y, g y = h y) : DegreeBelow k h := funext same ▸ hg

theorem DegreeBelow.xor (hg : DegreeBelow k g) (hh : DegreeBelow k h) : DegreeBelow k fun y => g y ^^ h y := by
  induction k generalizing g h with
  | zero => intro y; simp [hg y, hh y]
  | succ k ih =>
    refine fun a => (ih (hg a) (hh a)).congr fun y => ?_
    dsimp only
    cases g y <;> cases h y <;> cases g (y ^^^ a) <;> simp

theorem DegreeBelow.mono {j : Nat} (hg : DegreeBelow k g) (le : k ≤ j) : DegreeBelow j g := by
  induction k generalizing g j with
  | zero => exact (degreeBelow_zero j).congr fun y => (hg y).symm
  | succ k ih =>
    obtain _ | j := j; omega
    exact fun a => ih (hg a) (by omega)

theorem DegreeBelow.times {test : Nat → Bool} (hg : DegreeBelow k g) (additive : Additive test) :
    DegreeBelow (k + 1) fun y => test y && g y := by
  induction k generalizing g with
  | zero => exact (degreeBelow_zero 1).congr fun y => by simp [hg y]
  | succ k ih =>
    intro a
    cases slope : test a
    · exact (ih (hg a)).congr fun y => by simp [additive y a, slope, Bool.and_xor_distrib_left]
    · refine ((ih (hg a)).xor (((hg a).mono (Nat.le_succ k)).xor hg)).congr fun y => ?_
      simp only [additive y a, slope]
      cases test y <;> cases g y <;> cases g (y ^^^ a) <;> rfl

/-- A function of degree below `k` is determined by the points with fewer than `k` ones. -/
theorem DegreeBelow.vanishes {r : Nat} (hg : DegreeBelow k g) (light : ∀ y < 2 ^ r, ones r y < k → g y = false) :
    ∀ y < 2 ^ r, g y = false := by
  induction k generalizing g with
  | zero => exact fun y _ => hg y
  | succ k ih =>
    intro y small
    have flat : y < 2 ^ r ∧ ∀ x < 2 ^ r, g (x ^^^ y) = g x := by
      refine by_units (P := fun y => y < 2 ^ r ∧ ∀ x < 2 ^ r, g (x ^^^ y) = g x) small
        (by simp [Nat.two_pow_pos]) (fun i lt _ => ?_) fun a b ha hb => ⟨Nat.xor_lt_two_pow ha.1 hb.1, fun x hx => ?_⟩
      · have unit := Nat.pow_lt_pow_right (by decide : 1 < 2) lt
        refine ⟨unit, fun x hx => ?_⟩
        simpa using ih (hg (2 ^ i)) (fun z hz few => by
          have := Nat.xor_comm .. ▸ ones_xor_unit r i z
          simp [light z hz (by omega), light _ (Nat.xor_lt_two_pow hz unit) (by omega)]) x hx
      · rw [← Nat.xor_assoc, hb.2 _ (Nat.xor_lt_two_pow hx ha.1), ha.2 x hx]
    simpa [light 0 (Nat.two_pow_pos r) (by simp [ones_nil])] using flat.2 0 (Nat.two_pow_pos r)

theorem covers_eq_all {d m : Nat} (small : m < 2 ^ d) (x : Nat) : covers x m = (onesOf d m).all x.testBit := by
  have := @testBit_of_lt d m
  rw [Bool.eq_iff_iff, covers_iff, List.all_eq_true]
  simp only [onesOf, List.mem_filter, List.mem_range]; grind

theorem degreeBelow_value {d : Nat} {f : Poly} (low : ∀ m ∈ f, m < 2 ^ d ∧ ones d m ≤ k) (rows : List Nat) :
    DegreeBelow (k + 1) fun y => value f (linearMap rows y) := by
  have product (places : List Nat) : DegreeBelow (places.length + 1) fun y => places.all (linearMap rows y).testBit := by
    induction places with
    | nil => exact fun _ _ => rfl
    | cons i _ ih => exact ih.times (test := fun y => (linearMap rows y).testBit i) fun a b => by simp [linearMap_xor]
  induction f with
  | nil => exact degreeBelow_zero _
  | cons m f ih =>
    obtain ⟨⟨small, few⟩, others⟩ := List.forall_mem_cons.1 low
    exact (((product (onesOf d m)).mono (by rw [length_onesOf]; omega)).xor (ih others)).congr fun y => by
      rw [value_cons, covers_eq_all small]

end AnovaVerify
