import AnovaVerify.Spec
/-! Points and monomials, one bit at a time. -/
namespace AnovaVerify

theorem ones_le (d x : Nat) : ones d x ≤ d := by
  simpa [ones] using List.countP_le_length (p := x.testBit) (l := List.range d)

@[simp] theorem ones_zero_left (x : Nat) : ones 0 x = 0 := rfl

theorem ones_top (d x : Nat) : ones (d + 1) x = ones d x + (x.testBit d).toNat := by
  cases h : x.testBit d <;> simp [ones, List.range_succ, h]

theorem ones_low (d x : Nat) : ones (d + 1) x = ones d (x / 2) + x % 2 := by
  have shift : x.testBit ∘ Nat.succ = (x / 2).testBit := funext (Nat.testBit_succ x)
  simp only [ones, List.range_succ_eq_map, List.countP_cons, List.countP_map, shift]
  simp; split <;> omega

theorem ones_congr {d x y : Nat} (h : ∀ i < d, x.testBit i = y.testBit i) :
    ones d x = ones d y :=
  List.countP_congr fun i hi => by rw [h i (List.mem_range.1 hi)]

@[simp] theorem zeros_zero_left (x : Nat) : zeros 0 x = 0 := rfl

theorem zeros_le (d x : Nat) : zeros d x ≤ d := Nat.sub_le ..

theorem zeros_even (d x : Nat) : zeros (d + 1) (2 * x) = zeros d x + 1 := by
  have := ones_le d x
  simp [zeros, ones_low]; omega

theorem zeros_odd (d x : Nat) : zeros (d + 1) (2 * x + 1) = zeros d x := by
  have : (2 * x + 1) / 2 = x := by omega
  simp [zeros, ones_low, this]

theorem even_or_odd (x : Nat) : ∃ y, x = 2 * y ∨ x = 2 * y + 1 := ⟨x / 2, by omega⟩

theorem covers_iff {x m : Nat} : covers x m ↔ ∀ i, m.testBit i → x.testBit i := by
  simp [covers, Nat.eq_iff_testBit_eq (n := m &&& x)]

@[simp] theorem covers_self (x : Nat) : covers x x := by simp [covers]

theorem le_of_covers {x m : Nat} (h : covers x m) : m ≤ x := Nat.le_of_testBit (covers_iff.1 h)

theorem covers_trans {x y z : Nat} (h : covers x y) (h' : covers y z) : covers x z :=
  covers_iff.2 fun i hi => covers_iff.1 h i (covers_iff.1 h' i hi)

theorem ones_le_of_covers {d x m : Nat} (h : covers x m) : ones d m ≤ ones d x :=
  List.countP_mono_left fun i _ => covers_iff.1 h i

theorem covers_low (x m : Nat) :
    covers x m = (covers (x / 2) (m / 2) && decide (m % 2 ≤ x % 2)) := by
  rw [Bool.eq_iff_iff]
  simp only [Bool.and_eq_true, covers_iff, Nat.testBit_div_two, decide_eq_true_eq]
  constructor
  · exact fun h => ⟨fun i => h _, by have := h 0; simp at this; omega⟩
  · rintro ⟨high, low⟩ (_ | i)
    · simp; omega
    · exact high i

theorem testBit_of_lt {d x i : Nat} (hx : x < 2 ^ d) (hi : d ≤ i) : x.testBit i = false :=
  Nat.testBit_lt_two_pow (Nat.lt_of_lt_of_le hx (Nat.pow_le_pow_right (by decide) hi))

theorem covers_top {d m : Nat} (hm : m < 2 ^ d) : covers (2 ^ d - 1) m := by
  simp [covers, Nat.mod_eq_of_lt hm]

theorem ones_xor_top (d x : Nat) : ones d (x ^^^ (2 ^ d - 1)) = zeros d x := by
  have total := List.length_eq_countP_add_countP x.testBit (l := List.range d)
  have : ones d (x ^^^ (2 ^ d - 1)) = (List.range d).countP fun i => ¬ x.testBit i :=
    List.countP_congr fun i hi => by simp [List.mem_range.1 hi]
  rw [this, zeros, ones]; rw [List.length_range] at total; omega

theorem xor_top_lt {d x : Nat} (hx : x < 2 ^ d) : x ^^^ (2 ^ d - 1) < 2 ^ d :=
  Nat.xor_lt_two_pow hx (by omega)

@[simp] theorem xor_xor_cancel (x y : Nat) : x ^^^ y ^^^ y = x := by simp [Nat.xor_assoc]

theorem zeros_xor_top (d x : Nat) : zeros d (x ^^^ (2 ^ d - 1)) = ones d x := by
  rw [← ones_xor_top, xor_xor_cancel]

theorem zeros_two_pow_sub (d z : Nat) (hz : z ≤ d) : zeros d (2 ^ d - 2 ^ z) = z := by
  induction d generalizing z with
  | zero => simp; omega
  | succ d ih =>
    have := Nat.two_pow_pos d
    cases z with
    | zero => rw [show 2 ^ (d + 1) - 2 ^ 0 = 2 * (2 ^ d - 2 ^ 0) + 1 by omega, zeros_odd, ih 0 (by omega)]
    | succ z =>
      rw [show 2 ^ (d + 1) - 2 ^ (z + 1) = 2 * (2 ^ d - 2 ^ z) by omega, zeros_even, ih z (by omega)]

/-- There are points with any number of zeros up to `d`. -/
theorem exists_zeros {d z : Nat} (hz : z ≤ d) : ∃ x < 2 ^ d, zeros d x = z :=
  ⟨_, Nat.sub_lt (Nat.two_pow_pos d) (Nat.two_pow_pos z), zeros_two_pow_sub d z hz⟩

end AnovaVerify
