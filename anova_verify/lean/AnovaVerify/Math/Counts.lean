import AnovaVerify.Math.Bits
import AnovaVerify.Rules.Families
import AnovaVerify.Math.Lists
/-! What the shared programs list and count. -/
namespace AnovaVerify

/-- The binomial coefficient, by Pascal's rule. -/
def choose : Nat → Nat → Nat
  | _, 0 => 1
  | 0, _ + 1 => 0
  | n + 1, k + 1 => choose n k + choose n (k + 1)

/-- The sum of C(n, i) over i < r. -/
def chooseSum (n r : Nat) : Nat := ((List.range r).map (choose n)).sum

theorem chooseSum_succ (n r : Nat) : chooseSum n (r + 1) = chooseSum n r + choose n r := by
  simp [chooseSum, List.range_succ]

theorem choose_step (n k : Nat) : choose n (k + 1) * (k + 1) + choose n k * k = choose n k * n := by
  induction n generalizing k with
  | zero => cases k <;> simp [choose]
  | succ n ih =>
    cases k with
    | zero => have := ih 0; simp [choose] at this ⊢; omega
    | succ k => have := ih k; have := ih (k + 1); simp only [choose]; grind

theorem binomials_eq (n k : Nat) : binomials n k = (choose n k, chooseSum n k) := by
  induction k with
  | zero => simp [binomials, choose, chooseSum]
  | succ k ih =>
    have : choose n k * (n - k) = choose n (k + 1) * (k + 1) := by
      have := choose_step n k; rw [Nat.mul_sub]; omega
    simp [binomials, ih, this, chooseSum_succ]

theorem chooseSum_zero_left (r : Nat) : chooseSum 0 (r + 1) = 1 := by
  induction r with
  | zero => rfl
  | succ r ih => rw [chooseSum_succ, ih]; rfl

theorem chooseSum_pascal (n r : Nat) :
    chooseSum (n + 1) (r + 1) = chooseSum n (r + 1) + chooseSum n r := by
  induction r with
  | zero => simp [chooseSum, choose]
  | succ r ih => rw [chooseSum_succ, ih]; simp only [chooseSum_succ, choose]; omega

theorem chooseSum_all {n r : Nat} (h : n < r) : chooseSum n r = 2 ^ n := by
  induction n generalizing r with
  | zero => obtain _ | r := r; omega; exact chooseSum_zero_left r
  | succ n ih =>
    obtain _ | r := r; omega
    rw [chooseSum_pascal, ih (by omega), ih (by omega)]; omega

theorem volume_eq (n r : Nat) : volume n r = chooseSum n r := by
  unfold volume; split
  · rw [chooseSum_all ‹_›]
  · rw [binomials_eq]

@[simp] theorem volume_zero (n : Nat) : volume n 0 = 0 := volume_eq n 0

@[simp] theorem volume_zero_left (r : Nat) : volume 0 (r + 1) = 1 := by simp [volume]

theorem volume_pascal (n r : Nat) : volume (n + 1) (r + 1) = volume n (r + 1) + volume n r := by
  simp only [volume_eq, chooseSum_pascal]

@[simp] theorem volume_one (n : Nat) : volume n 1 = 1 := by simp [volume_eq, chooseSum, choose]

theorem length_light (d r : Nat) : (light d r).length = volume d r := by
  fun_induction light d r <;> simp [volume_pascal, *]

theorem mem_light {d r x : Nat} : x ∈ light d r ↔ x < 2 ^ d ∧ ones d x < r := by
  fun_induction light d r generalizing x with
  | case1 => simp
  | case2 => simp
  | case3 d r without having =>
    have low (y) (hy : y < 2 ^ d) : ones (d + 1) y = ones d y := by
      simp [ones_top, Nat.testBit_lt_two_pow hy]
    have high (y) (hy : y < 2 ^ d) : ones (d + 1) (2 ^ d + y) = ones d y + 1 := by
      simp [ones_top, Nat.testBit_two_pow_add_eq, Nat.testBit_lt_two_pow hy]
      exact ones_congr fun i hi => Nat.testBit_two_pow_add_gt hi y
    simp only [List.mem_append, List.mem_map, without, having, Nat.succ_eq_add_one]
    constructor
    · rintro (⟨lt, few⟩ | ⟨y, ⟨lt, few⟩, rfl⟩)
      · rw [low x lt]; omega
      · rw [high y lt]; omega
    · rintro ⟨lt, few⟩
      by_cases small : x < 2 ^ d
      · exact .inl ⟨small, low x small ▸ few⟩
      · obtain ⟨y, rfl⟩ := Nat.exists_eq_add_of_le (Nat.le_of_not_lt small)
        rw [high y (by omega)] at few
        exact .inr ⟨y, by omega, rfl⟩

theorem rising_light (d r : Nat) : (light d r).Pairwise (· < ·) := by
  fun_induction light d r with
  | case1 => simp
  | case2 => simp
  | case3 d r without having =>
    refine List.pairwise_append.2 ⟨without, List.pairwise_map.2 (having.imp (by omega)), ?_⟩
    simp only [List.mem_map, mem_light]; omega

theorem length_heavy (d r : Nat) : (heavy d r).length = volume d r := by simp [heavy, length_light]

theorem mem_heavy {d r x : Nat} : x ∈ heavy d r ↔ x < 2 ^ d ∧ zeros d x < r := by
  simp only [heavy, List.mem_map, mem_light]
  constructor
  · rintro ⟨y, ⟨lt, few⟩, rfl⟩; exact ⟨xor_top_lt lt, by rwa [zeros_xor_top]⟩
  · exact fun ⟨lt, few⟩ => ⟨_, ⟨xor_top_lt lt, by rwa [ones_xor_top]⟩, xor_xor_cancel ..⟩

theorem nodup_heavy (d r : Nat) : (heavy d r).Nodup :=
  nodup_map (nodup_of_rising (rising_light d r)) fun a _ b _ h => by
    rw [← xor_xor_cancel a (2 ^ d - 1), h, xor_xor_cancel]

theorem lt_digits {z t : Nat} : z < digits t ↔ 2 ^ z ≤ t := by
  unfold digits; split
  · have := Nat.two_pow_pos z; omega
  · rw [← Nat.le_log2 ‹_›]; omega

theorem ceilLog_le {m n : Nat} : ceilLog m ≤ n ↔ m ≤ 2 ^ n := by
  have := @lt_digits n (m - 1); have := Nat.two_pow_pos n
  unfold ceilLog; omega

theorem length_choices {α} (l : List α) (s : Nat) : (choices l s).length = volume l.length (s + 1) := by
  induction l generalizing s with
  | nil => simp [choices]
  | cons a l ih => cases s <;> simp [choices, ih, volume_pascal]

theorem mem_choices {α} {l f : List α} {s : Nat} : f ∈ choices l s ↔ f.Sublist l ∧ f.length ≤ s := by
  induction l generalizing f s with
  | nil => simp +contextual [choices]
  | cons a l ih =>
    cases s with
    | zero => simp +contextual [choices]
    | succ s => simp only [choices, List.mem_append, List.mem_map, ih, List.sublist_cons_iff]; grind

theorem nodup_choices {α} {l : List α} (hl : l.Nodup) (s : Nat) : (choices l s).Nodup := by
  induction l generalizing s with
  | nil => simp [choices]
  | cons a l ih =>
    obtain ⟨fresh, hl⟩ := List.nodup_cons.1 hl
    cases s with
    | zero => simp [choices]
    | succ s =>
      refine List.nodup_append.2 ⟨ih hl _, nodup_map (ih hl _) (by simp), ?_⟩
      rintro f hf _ hg rfl
      obtain ⟨g, _, rfl⟩ := List.mem_map.1 hg
      exact fresh ((mem_choices.1 hf).1.subset List.mem_cons_self)

theorem risingAfter_spec {last : Nat} {l : List Nat} (h : (last :: l).Pairwise (· ≤ ·)) :
    (last :: risingAfter last l).Pairwise (· < ·) ∧
      ∀ m, m ∈ last :: risingAfter last l ↔ m ∈ last :: l := by
  fun_induction risingAfter last l <;> grind [List.pairwise_cons]

theorem rising_spec (l : List Nat) : (rising l).Pairwise (· < ·) ∧ ∀ m, m ∈ rising l ↔ m ∈ l := by
  have sorted : l.mergeSort.Pairwise (· ≤ ·) := by
    simpa using List.pairwise_mergeSort (le := fun a b : Nat => a ≤ b) (by simp; omega) (by simp; omega) l
  have same (m) : m ∈ l ↔ m ∈ l.mergeSort := List.mem_mergeSort.symm
  simp only [same, rising]
  split <;> rename_i eq <;> rw [eq] at sorted ⊢
  · simp
  · exact risingAfter_spec sorted

theorem rising_rising (l : List Nat) : (rising l).Pairwise (· < ·) := (rising_spec l).1

@[simp] theorem mem_rising {l : List Nat} {m : Nat} : m ∈ rising l ↔ m ∈ l := (rising_spec l).2 m

end AnovaVerify
