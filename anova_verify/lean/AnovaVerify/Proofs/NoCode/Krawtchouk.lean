import AnovaVerify.Math.Derived
import AnovaVerify.Rules.NoCode.Krawtchouk
namespace AnovaVerify.NoCode

theorem absorb_comm (a b : Int) (ys : List Int) : absorb a (absorb b ys) = absorb b (absorb a ys) := by
  induction ys with
  | nil => rfl
  | cons y rest ih =>
    simp only [absorb, ih, List.cons.injEq, and_true]
    cases rest <;> simp [absorb]; grind

theorem absorbAll_absorb (a b : Int) (count : Nat) (ys : List Int) :
    absorbAll a count (absorb b ys) = absorb b (absorbAll a count ys) := by
  induction count with
  | zero => rfl
  | succ count ih => exact (congrArg (absorb a) ih).trans (absorb_comm ..)

theorem getD_absorb (sign : Int) (ys : List Int) (j : Nat) :
    (absorb sign ys)[j]?.getD 0 = ys[j]?.getD 0 + sign * ys[j + 1]?.getD 0 := by
  induction ys generalizing j with
  | nil => simp [absorb]
  | cons y rest ih => cases j <;> simp [absorb, ih, List.head?_eq_getElem?]

/-- The sum over the numbers below `2 ^ n`. -/
def cubeSum : Nat → (Nat → Int) → Int
  | 0, f => f 0
  | n + 1, f => cubeSum n fun x => f (2 * x) + f (2 * x + 1)

theorem cubeSum_add (n : Nat) (f g : Nat → Int) : cubeSum n (fun x => f x + g x) = cubeSum n f + cubeSum n g := by
  induction n generalizing f g with
  | zero => rfl
  | succ n ih => simp only [cubeSum, ih]; omega

theorem cubeSum_nonneg {n : Nat} {f : Nat → Int} (h : ∀ x < 2 ^ n, 0 ≤ f x) : 0 ≤ cubeSum n f := by
  induction n generalizing f with
  | zero => exact h 0 (by decide)
  | succ n ih => exact ih fun x lt => Int.add_nonneg (h _ (by omega)) (h _ (by omega))

theorem dot_low (n c x : Nat) : dot (n + 1) c x = (dot n (c / 2) (x / 2) ^^ (c % 2 == 1 && x % 2 == 1)) := by
  have := @Nat.and_mod_two_eq_one c x
  rw [dot, dot, ones_low, Nat.and_div_two]; grind

theorem krawtchouk_eq (n c : Nat) (ys : List Int) : krawtchouk n ys (ones n c) =
    cubeSum n fun x => ys[ones n x]?.getD 0 * if dot n c x then -1 else 1 := by
  induction n generalizing c ys with
  | zero => simp [krawtchouk, absorbAll, Nat.repeat, cubeSum, dot, List.head?_eq_getElem?]
  | succ n ih =>
    have := ones_le n (c / 2)
    have step : krawtchouk (n + 1) ys (ones (n + 1) c) =
        krawtchouk n (absorb (if c % 2 = 1 then -1 else 1) ys) (ones n (c / 2)) := by
      rcases Nat.mod_two_eq_zero_or_one c with e | e <;> simp only [krawtchouk, ones_low, e]
      · rw [Nat.add_zero, Nat.succ_sub this, absorbAll_absorb 1]; rfl
      · rw [Nat.add_sub_add_right, absorbAll_absorb, absorbAll_absorb]; rfl
    rw [step, ih, cubeSum]
    congr 1; funext x
    have half : (2 * x + 1) / 2 = x := by omega
    rcases Nat.mod_two_eq_zero_or_one c with e | e <;> cases h : dot n (c / 2) x <;>
      simp [getD_absorb, ones_low, dot_low, half, e, h] <;> omega

/-- Delsarte's inequality, by MacWilliams's identity. -/
theorem Subspace.krawtchouk_nonneg {W : List Nat} (h : Subspace W) {n : Nat} {ys : List Int}
    (signs : ∀ u < 2 ^ n, (∀ x ∈ W, dot n x u = false) → 0 ≤ ys[ones n u]?.getD 0) :
    0 ≤ (W.map fun c => krawtchouk n ys (ones n c)).sum := by
  have swap (l : List Nat) : (l.map fun c => krawtchouk n ys (ones n c)).sum =
      cubeSum n fun u => ys[ones n u]?.getD 0 * (2 * (l.filter (!dot n · u)).length - l.length) := by
    induction l with
    | nil => have := cubeSum_add n (fun _ => 0) fun _ => 0; simp at this ⊢; omega
    | cons c l ih =>
      rw [List.map_cons, List.sum_cons, ih, krawtchouk_eq, ← cubeSum_add]
      congr 1; funext u
      rw [← Int.mul_add]; congr 1
      cases h : dot n c u <;> simp [h] <;> omega
  rw [swap]
  refine cubeSum_nonneg fun u small => ?_
  by_cases dual : ∀ x ∈ W, dot n x u = false
  · rw [List.filter_eq_self.2 (by simpa using dual)]
    exact Int.mul_nonneg (signs u small dual) (by omega)
  · obtain ⟨c, hc, odd⟩ : ∃ c ∈ W, dot n c u = true := by simpa using dual
    rw [← h.halves (additive_dot n u) hc odd]; simp

end AnovaVerify.NoCode
