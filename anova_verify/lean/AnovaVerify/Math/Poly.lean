import AnovaVerify.Math.Bits
import AnovaVerify.Rules.Families
import AnovaVerify.Math.Lists
/-! Sums of polynomials, and indicators of points. -/
namespace AnovaVerify

@[simp] theorem value_nil (x : Nat) : value [] x = false := rfl

theorem value_cons (m : Nat) (f : Poly) (x : Nat) :
    value (m :: f) x = (covers x m ^^ value f x) := by
  cases h : covers x m <;> simp [value, h]
  rcases Nat.mod_two_eq_zero_or_one (f.countP (covers x)) with e | e <;> simp [Nat.add_mod, e]

theorem value_append (f g : Poly) (x : Nat) : value (f ++ g) x = (value f x ^^ value g x) := by
  induction f with
  | nil => simp
  | cons m f ih => simp [value_cons, ih]

theorem value_perm {f g : Poly} (h : f.Perm g) (x : Nat) : value f x = value g x := by
  simp [value, h.countP_eq]

theorem value_add (f g : Poly) (x : Nat) : value (add f g) x = (value f x ^^ value g x) := by
  fun_induction add f g with
  | case5 a f b g _ _ ih =>
    obtain rfl : a = b := by omega
    rw [ih, value_cons, value_cons]; cases covers x a <;> simp
  | _ => grind [value_cons, value_nil]

theorem mem_of_mem_add {f g : Poly} {m : Nat} (h : m ∈ add f g) : m ∈ f ∨ m ∈ g := by
  fun_induction add f g <;> grind

theorem rising_add {f g : Poly} (hf : f.Pairwise (· < ·)) (hg : g.Pairwise (· < ·)) :
    (add f g).Pairwise (· < ·) := by
  fun_induction add f g <;> grind [List.pairwise_cons, → mem_of_mem_add]

theorem mem_add {f g : Poly} (hf : f.Pairwise (· < ·)) (hg : g.Pairwise (· < ·)) {m : Nat} :
    m ∈ add f g ↔ ¬ (m ∈ f ↔ m ∈ g) := by
  fun_induction add f g <;> grind [List.pairwise_cons]

theorem eq_of_add_eq_nil {f g : Poly} (h : add f g = []) : f = g := by
  fun_induction add f g <;> grind

theorem length_add_le (f g : Poly) : (add f g).length ≤ f.length + g.length := by
  fun_induction add f g <;> grind

/-- Terms that two polynomials share cancel in their sum. -/
theorem length_add_shared {f g shared : Poly} (hf : f.Pairwise (· < ·)) (hg : g.Pairwise (· < ·))
    (hs : shared.Nodup) (h : ∀ m ∈ shared, m ∈ f ∧ m ∈ g) :
    (add f g).length + 2 * shared.length ≤ f.length + g.length := by
  have nodup := nodup_of_rising (rising_add hf hg)
  have part (p : Nat → Bool) (whole : Poly) (hp : ∀ m ∈ add f g, p m → m ∈ whole)
      (hw : ∀ m ∈ shared, m ∈ whole) : ((add f g).filter p).length + shared.length ≤ whole.length := by
    rw [← List.length_append]
    refine List.Nodup.length_le_of_subset (List.nodup_append.2 ⟨nodup.filter _, hs, ?_⟩) ?_
    · grind [mem_add hf hg]
    · intro m; grind
  have inF := part (fun m => decide (m ∈ f) = true) f (by simp) fun m hm => (h m hm).1
  have inG := part (fun m => decide (m ∈ f) = false) g (by grind [→ mem_of_mem_add])
    fun m hm => (h m hm).2
  have := length_filter_add (fun m => decide (m ∈ f)) (add f g)
  omega

theorem IsPoly.add {d : Nat} {f g : Poly} (hf : IsPoly d f) (hg : IsPoly d g) :
    IsPoly d (add f g) :=
  ⟨rising_add hf.1 hg.1, fun m hm => (mem_of_mem_add hm).elim (hf.2 m) (hg.2 m)⟩

theorem IsPoly.length_le {d : Nat} {f : Poly} (hf : IsPoly d f) : f.length ≤ 2 ^ d := by
  simpa using (nodup_of_rising hf.1).length_le_of_subset (l₂ := List.range (2 ^ d))
    fun m hm => List.mem_range.2 (hf.2 m hm)

/-- A polynomial is 1 at the point of its first term, where no later term is. -/
theorem value_first {m : Nat} {f : Poly} (h : (m :: f).Pairwise (· < ·)) :
    value (m :: f) m = true := by
  have : f.countP (covers m) = 0 := List.countP_eq_zero.2 fun a ha c =>
    Nat.not_le.2 (List.rel_of_pairwise_cons h ha) (le_of_covers c)
  simp [value, this]

theorem mem_indicator {d p m : Nat} (hp : p < 2 ^ d) :
    m ∈ indicator d p ↔ m < 2 ^ d ∧ covers m p := by
  induction d generalizing p m with
  | zero => obtain rfl : p = 0 := by omega
            simp [indicator, covers]
  | succ d ih =>
    simp only [indicator, List.mem_flatMap, ih (p := p / 2) (by omega), covers_low m p]
    constructor
    · rintro ⟨a, ⟨lt, c⟩, h⟩
      obtain rfl : a = m / 2 := by grind
      grind
    · exact fun h => ⟨m / 2, by grind, by grind⟩

theorem isPoly_indicator {d p : Nat} (hp : p < 2 ^ d) : IsPoly d (indicator d p) := by
  refine ⟨?_, fun m hm => ((mem_indicator hp).1 hm).1⟩
  clear hp
  induction d generalizing p with
  | zero => simp [indicator]
  | succ d ih =>
    refine List.pairwise_flatMap.2 ⟨fun a _ => by split <;> simp, (ih (p := p / 2)).imp ?_⟩
    grind

theorem length_indicator (d p : Nat) : (indicator d p).length = 2 ^ zeros d p := by
  induction d generalizing p with
  | zero => rfl
  | succ d ih =>
    obtain ⟨q, rfl | rfl⟩ := even_or_odd p
    · simp [indicator, zeros_even, List.map_const', ih, Nat.pow_succ]
    · simp [indicator, zeros_odd, List.map_const', ih, show (2 * q + 1) / 2 = q by omega]

theorem indicator_ne_nil (d p : Nat) : indicator d p ≠ [] :=
  List.ne_nil_of_length_pos (length_indicator d p ▸ Nat.two_pow_pos _)

theorem value_indicator {d p x : Nat} (hp : p < 2 ^ d) (hx : x < 2 ^ d) :
    value (indicator d p) x = (x == p) := by
  induction d generalizing p x with
  | zero => obtain ⟨rfl, rfl⟩ : p = 0 ∧ x = 0 := by omega
            rfl
  | succ d ih =>
    have lift (f : Poly) :
        value (f.flatMap fun m => if p % 2 = 1 then [2 * m + 1] else [2 * m, 2 * m + 1]) x =
          (value f (x / 2) && x % 2 == p % 2) := by
      induction f with
      | nil => rfl
      | cons m f ih =>
        rw [List.flatMap_cons, value_append, ih, value_cons]
        have half : (2 * m + 1) / 2 = m := by omega
        rcases Nat.mod_two_eq_zero_or_one x with ex | ex <;>
          rcases Nat.mod_two_eq_zero_or_one p with ep | ep <;>
          simp [ep, ex, value_cons, covers_low x, half]
    rw [indicator, lift, ih (by omega) (by omega)]
    grind

end AnovaVerify
