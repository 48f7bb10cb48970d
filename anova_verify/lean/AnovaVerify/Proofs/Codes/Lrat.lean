import AnovaVerify.Rules.Codes.Lrat
import AnovaVerify.Proofs.Codes.Space
import AnovaVerify.Proofs.Formula.Blocks
import AnovaVerify.Proofs.Formula.Counting
import AnovaVerify.Proofs.Formula.Refute
/-! Each word that is lighter than the bound extends to a model of the formula. -/
namespace AnovaVerify.Codes
open Formula
open List (range)
variable {M : Model Solution} {x : Nat → Lit} {c : Code}

/-- The rows that the solution uses add up to its word. -/
def Solution.Adds (w : Solution) (rows : List Nat) : Prop := ∀ j, w.word.testBit j =
  (tally rows.length (fun i => (rows[i]?.getD 0).testBit j && w.uses i) % 2 == 1)

theorem exists_uses (h : InSpan rows word) : ∃ uses, Solution.Adds ⟨word, uses⟩ rows := by
  obtain ⟨chosen, part, rfl⟩ := h
  induction part with
  | slnil => exact ⟨fun _ => false, by simp [Solution.Adds]⟩
  | cons _ _ ih =>
    obtain ⟨uses, adds⟩ := ih
    refine ⟨fun i => i ≠ 0 && uses (i - 1), fun j => (adds j).trans ?_⟩
    simp [tally, List.range_succ_eq_map, Function.comp_def]
  | cons_cons row _ ih =>
    obtain ⟨uses, adds⟩ := ih
    refine ⟨fun i => i = 0 || uses (i - 1), fun j => ?_⟩
    have := adds j
    simp [tally, List.range_succ_eq_map, Function.comp_def, List.countP_cons] at this ⊢
    grind

theorem countP_chosen {q : Nat → Bool} (hx : ∀ j < n, M.val (x j) = q j) :
    (((range n).filter p).map x).countP M.val = tally n fun j => p j && q j := by
  rw [List.countP_map, List.countP_filter]
  exact tally_congr fun j hj => by rw [Function.comp, hx j hj, Bool.and_comm]

theorem keeps_inCode (hx : ∀ j < c.length, M.val (x j) = M.solution.word.testBit j)
    (has : c.Has M.solution.word) (adds : c.generator → M.solution.Adds c.rows) :
    M.Keeps (inCode c x) fun _ => True := by
  unfold inCode
  split
  next generator =>
    refine keeps_fresh.bind fun y hy => keeps_each_unit fun j hj => ?_
    refine keeps_parity.bind fun l hl => holds_clause ?_
    rw [List.countP_cons, countP_chosen hy, hx j (List.mem_range.1 hj), adds generator j] at hl
    simp [hl]
    split <;> omega
  next checks =>
    refine keeps_each_unit fun row hrow => keeps_parity.bind fun l hl => holds_clause ?_
    rw [Code.Has, if_neg checks] at has
    rw [List.countP_cons, countP_chosen hx] at hl
    simpa [hl, dot, ones, tally, funext (Nat.testBit_and row _)] using has row hrow

theorem holds_flipsSome {S : Space} (word : S.Word s) (below : Below c.length s)
    (hx : ∀ j < c.length, M.val (x j) = decide (j ∈ s)) : M.Holds (flipsSome c S x) := by
  unfold flipsSome
  extract_lets columns observed
  have seen (digits) : M.Holds (observed digits) := by
    refine keeps_confirm.bind fun _ listed => ?_
    refine (keeps_each M.val (sum S.flips s).testBit fun i _ => keeps_parity.imp fun l hl => ?_).bind
      fun flipped means => holds_clause ?_
    · rw [hl, countP_chosen hx, testBit_sum, tally,
        countP_mem word.nodup List.nodup_range fun j hj => List.mem_range.2 (below j hj)]
    obtain ⟨i, odd⟩ := Nat.exists_testBit_of_ne_zero word.flips
    obtain ⟨j, hj, flips⟩ : ∃ j ∈ s, (S.flips j).testBit i :=
      List.countP_pos_iff.1 (by rw [testBit_sum, beq_iff_eq] at odd; omega)
    have known := List.all_eq_true.1 (List.all_eq_true.1 listed j (List.mem_range.2 (below j hj))) i
      (mem_support.2 flips)
    have : true ∈ flipped.map M.val := means ▸ List.mem_map.2 ⟨i, of_decide_eq_true known, odd⟩
    exact List.any_eq_true.2 (List.mem_map.1 this)
  split
  · obtain ⟨j, hj⟩ := List.exists_mem_of_length_pos word.length_pos
    exact holds_clause (List.any_eq_true.2
      ⟨_, List.mem_map_of_mem (List.mem_range.2 (below j hj)), by simp [hx j (below j hj), hj]⟩)
  all_goals exact seen _

theorem lrat_sound : (lrat c).Shows (IsLower (NullWeight c)) := by
  intro proof _ accepted
  simp only [lrat, bind_ok, limit_ok, require_ok, pure_ok, exists_unit] at accepted
  obtain ⟨bound, -, -, S, space, carried, refuted, rfl⟩ := accepted
  refine isLower_some.2 fun m h => Nat.not_lt.1 fun light => ?_
  obtain ⟨s, word, rfl⟩ := Space.word_of space h
  have below : Below c.length s := Space.of_length space ▸ word.below
  have has : c.Has (sum unit s) := by
    have := (Space.of_word space below).2 word.toAddsUp
    unfold Code.Word at this
    split at this <;> first | exact this.1 | simp_all [Space.of]
  obtain ⟨uses, adds⟩ : ∃ uses, c.generator → Solution.Adds ⟨sum unit s, uses⟩ c.rows := by
    by_cases generator : c.generator
    · exact (exists_uses (by simpa [Code.Has, generator] using has)).imp fun _ adds _ => adds
    · exact ⟨fun _ => false, (absurd · generator)⟩
  refine refute_sound refuted ⟨sum unit s, uses⟩ fun M solution => keeps_fresh.bind fun x hx => ?_
  refine (keeps_inCode hx (solution ▸ has) (solution ▸ adds)).bind fun _ _ => ?_
  rw [solution] at hx
  have flips : Space.Word { S with flips := essentialFlips c S } s :=
    ⟨⟨word.below, word.passes, (S.carries_sound carried word.toAddsUp).2⟩, word.nodup⟩
  refine .andThen (holds_flipsSome flips below fun j hj => (hx j hj).trans (testBit_units word.nodup))
    (holds_count (Nat.zero_le _) ?_)
  rw [tally_congr hx]
  exact Nat.le_trans (Nat.le_of_eq (ones_units word.nodup below)) (by omega)

end AnovaVerify.Codes
