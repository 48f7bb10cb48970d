import Std.Data.HashSet.Lemmas
import AnovaVerify.Math.Lists
import AnovaVerify.Rules.Codes.Cycles
import AnovaVerify.Proofs.Codes.Space
/-! A lightest word passes through a start. Follow it from there until it returns: the labels bound
the length of such a walk from below. -/
namespace AnovaVerify.Codes
open List
variable {N : Network} {flips : Nat → Nat}

def Network.Joins (N : Network) (j u v : Nat) : Prop := N.ends[j]! = (u, v) ∨ N.ends[j]! = (v, u)

theorem Network.Joins.border (h : N.Joins j u v) : N.border j = unit u ^^^ unit v := by
  rcases h with h | h <;> simp [Network.border, h, Nat.xor_comm]

theorem Network.joins_of_end (h : N.ends[j]!.1 = u ∨ N.ends[j]!.2 = u) : ∃ v, N.Joins j u v := by
  rcases h with rfl | rfl
  · exact ⟨_, .inl rfl⟩
  · exact ⟨_, .inr rfl⟩

theorem Network.edge_at (odd : (sum N.border s).testBit u) : ∃ j ∈ s, ∃ v, N.Joins j u v := by
  obtain ⟨j, member, bit⟩ : ∃ j ∈ s, (N.border j).testBit u :=
    countP_pos_iff.1 (by simp only [testBit_sum, beq_iff_eq] at odd; omega)
  refine ⟨j, member, joins_of_end ?_⟩
  simp only [border, Nat.testBit_xor, testBit_unit] at bit
  grind

/-- Along each of the first `n` columns, this function of a vertex and flips grows by at most 1. -/
def Network.Gradual (N : Network) (n : Nat) (flips : Nat → Nat) (least : Nat → Nat → Nat) : Prop :=
  ∀ j < n, ∀ u v, N.Joins j u v → ∀ x, least v (x ^^^ flips j) ≤ least u x + 1

/-- Columns that end oddly at just `u` and the root hold a walk between them. The rest is closed. -/
theorem Network.Gradual.walk (gradual : N.Gradual n flips least) (below : Below n s)
    (ends : sum N.border s = unit u ^^^ unit root) (x : Nat) :
    ∃ rest, Below n rest ∧ sum N.border rest = 0 ∧ rest.length ≤ s.length ∧
      least root (x ^^^ sum flips s ^^^ sum flips rest) + rest.length ≤ least u x + s.length := by
  induction size : s.length using Nat.strongRecOn generalizing s u x with | _ k ih
  subst size
  by_cases home : root = u
  · exact ⟨s, below, by simp [ends, home], Nat.le_refl _, by simp [home, Nat.xor_assoc]⟩
  obtain ⟨j, member, v, joins⟩ := N.edge_at (s := s) (u := u) (by simp [ends, home])
  have split := perm_cons_erase member
  have shorter : s.length = (s.erase j).length + 1 := split.length_eq
  have ends' : sum N.border (s.erase j) = unit v ^^^ unit root := by
    rw [sum_perm split, sum_cons, joins.border, Nat.xor_assoc] at ends
    simpa using congrArg (fun y => unit v ^^^ (unit u ^^^ y)) ends
  obtain ⟨rest, restBelow, closed, fewer, bound⟩ :=
    ih _ (by omega) (fun i hi => below i (mem_of_mem_erase hi)) ends' (x ^^^ flips j) rfl
  have step := gradual j (below j member) u v joins x
  refine ⟨rest, restBelow, closed, by omega, ?_⟩
  rw [sum_perm split, sum_cons, ← Nat.xor_assoc]
  omega

/-- A lower bound on the length of a walk from the root that ends here with the flips `x`. -/
def Label.least (t : Nat) (a : Label) (x : Nat) : Nat :=
  if x = a.flips then a.depth else t + 1 - a.depth

theorem Label.Fits.symm (h : Label.Fits t f a b) : Label.Fits t f b a := by
  refine ⟨h.2.1, h.1, h.2.2.imp (by omega) fun equal => ?_⟩
  simp [← equal, Nat.xor_assoc]

theorem Label.Fits.least (h : Label.Fits t f a b) : b.least t (x ^^^ f) ≤ a.least t x + 1 := by
  obtain ⟨_, _, far | equal⟩ := h
  · unfold Label.least; split <;> split <;> omega
  · have same : x ^^^ f = b.flips ↔ x = a.flips :=
      ⟨fun h => by simpa [Nat.xor_assoc, ← equal] using congrArg (· ^^^ f) h, (· ▸ equal)⟩
    simp only [Label.least, same]; split <;> omega

theorem Network.clears_sound (clear : N.clears flips t root)
    (listed : ∀ j < n, j ∈ N.edges[N.ends[j]!.1]! ∧ j ∈ N.edges[N.ends[j]!.2]!) :
    ∃ least, N.Gradual n flips least ∧ ∀ x, least root x = if x = 0 then 0 else t + 1 := by
  simp only [clears, Bool.and_eq_true, decide_eq_true_eq, all_eq_true, Std.HashMap.mem_keys] at clear
  generalize N.spread .. = labels at clear
  let label (v : Nat) : Label := labels.getD v ⟨(t + 1) / 2, 0⟩
  have fits (j) (hj : j < n) : (label N.ends[j]!.1).Fits t (flips j) (label N.ends[j]!.2) := by
    by_cases one : N.ends[j]!.1 ∈ labels; exact clear.2 _ one j (listed j hj).1
    by_cases other : N.ends[j]!.2 ∈ labels; exact clear.2 _ other j (listed j hj).2
    simp only [label, Std.HashMap.getD_eq_fallback one, Std.HashMap.getD_eq_fallback other,
      Label.Fits]
    omega
  refine ⟨fun v => (label v).least t, fun j hj u v joins x => ?_, ?_⟩
  · have fit := fits j hj
    rcases joins with h | h <;> rw [h] at fit
    · exact fit.least
    · exact fit.symm.least
  · simp [label, clear.1, Label.least]

/-- Closed columns with no end at a start flip nothing. -/
theorem Network.meets_start (covered : ∀ j ∈ s, N.Covered flips potential starts j)
    (closed : sum N.border s = 0) (flipping : sum flips s ≠ 0) :
    ∃ root ∈ starts, ∃ j ∈ s, ∃ v, N.Joins j root v := by
  refine Classical.byContradiction fun none => flipping ?_
  have atVertex (v) : image potential (unit v) = potential v := by
    have : support (unit v) ~ [v] :=
      (perm_ext_iff_of_nodup support_nodup (by simp)).2 (by simp [mem_support, eq_comm])
    simp [image, sum_perm this]
  have differences : ∀ j ∈ s, flips j = image potential (N.border j) := fun j hj => by
    rcases covered j hj with start | start | equal
    · exact (none ⟨_, start, j, hj, joins_of_end (.inl rfl)⟩).elim
    · exact (none ⟨_, start, j, hj, joins_of_end (.inr rfl)⟩).elim
    · rw [equal, border, linear_image, atVertex, atVertex]
  rw [sum_congr differences, linear_image.sum, closed, linear_image.zero]

theorem Network.no_light_word {starts : Std.HashSet Nat}
    (listed : ∀ j < n, j ∈ N.edges[N.ends[j]!.1]! ∧ j ∈ N.edges[N.ends[j]!.2]!)
    (covered : ∀ j < n, N.Covered flips potential starts j)
    (clear : ∀ root ∈ starts, N.clears flips t root)
    (word : Space.AddsUp ⟨n, N.border, flips⟩ w) : t < w.length := by
  obtain ⟨s, ⟨below, closed, flipping⟩, lightest⟩ := exists_least length word
  simp only at below closed flipping
  obtain ⟨root, start, j, member, v, joins⟩ :=
    meets_start (fun j hj => covered j (below j hj)) closed flipping
  obtain ⟨least, gradual, atRoot⟩ := clears_sound (clear root start) listed
  have split := perm_cons_erase member
  have shorter : s.length = (s.erase j).length + 1 := split.length_eq
  rw [sum_perm split, sum_cons] at closed flipping
  rw [xor_eq_zero, joins.border, Nat.xor_comm] at closed
  obtain ⟨rest, restBelow, restClosed, fewer, bound⟩ :=
    gradual.walk (fun i hi => below i (mem_of_mem_erase hi)) closed.symm (flips j)
  have trivial : sum flips rest = 0 := Classical.byContradiction fun flipped => by
    have := lightest rest ⟨restBelow, restClosed, flipped⟩; omega
  have first := gradual j (below j member) root v joins 0
  rw [trivial, Nat.xor_zero, atRoot, if_neg flipping] at bound
  rw [Nat.zero_xor, atRoot, if_pos rfl] at first
  have := lightest w word
  omega

theorem cycles_sound : (cycles c).Shows (IsLower (NullWeight c)) := by
  refine enumeration_sound fun S t _ _ ok s word => ?_
  simp only [bind_ok, require_ok, mem_range, all_eq_true, Std.HashSet.mem_toList] at ok
  obtain ⟨_, -, _, borders, _, listed, _, covered, clear⟩ := ok
  refine Network.no_light_word listed covered clear ⟨word.below, ?_, word.flips⟩
  show sum (Network.of S).border s = 0
  rw [sum_congr fun j hj => borders j (word.below j hj), oddVertices, linear_image.sum, word.passes,
    linear_image.zero]

end AnovaVerify.Codes
