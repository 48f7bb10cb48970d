import AnovaVerify.Rules.Tables.Adversary
import Std.Data.HashMap.Lemmas
import AnovaVerify.Proofs.Tables.Game
import AnovaVerify.Proofs.Tables.Symmetry
namespace AnovaVerify.Tables
open List
open Adaptive (larger)
variable {T : Answers} {state : State} {known : Known}

/-- A learner needs this many queries wherever the state's members have at least their lives. -/
def Needs (T : Answers) (state : State) (bound : Bound) : Prop :=
  ∀ n lives, T.Wins n lives → Under T state lives → ∃ b, bound = some b ∧ b ≤ n

def Known.Sound (known : Known) (T : Answers) : Prop := ∀ state, Needs T state (known.bound state)

theorem larger_le {a b : Bound} (ha : ∃ k, a = some k ∧ k ≤ n) (hb : ∃ k, b = some k ∧ k ≤ n) :
    ∃ k, larger a b = some k ∧ k ≤ n := by
  obtain ⟨_, rfl, ha⟩ := ha
  obtain ⟨_, rfl, hb⟩ := hb
  exact ⟨_, rfl, Nat.max_le.2 ⟨ha, hb⟩⟩

theorem disjoint_le {others : List Nat} (wins : T.Wins n lives)
    (alive : first < T.members ∧ 0 < lives first)
    (rest : ∀ m ∈ others, m < T.members ∧ 0 < lives m ∧ m ≠ first)
    (apart : ∀ q < T.queries, (others.countP fun m => T.answer m q != T.answer first q) ≤ 1) :
    others.length ≤ n := by
  induction n using Nat.strongRecOn generalizing lives others with
  | _ n ih =>
    by_cases done : T.Settled lives
    · obtain _ | ⟨m, _⟩ := others; simp
      have := rest m mem_cons_self
      exact absurd (done _ this.1 _ alive.1 this.2.1 alive.2) this.2.2
    obtain _ | n := n; exact absurd wins done
    obtain ⟨q, hq, next⟩ := wins.resolve_left done
    have :=
      ih n (Nat.lt_succ_self _) (others := others.filter fun m =>
        ¬ T.answer m q != T.answer first q)
      (next (T.answer first q)) (by simpa) (by grind)
      fun p hp => Nat.le_trans filter_sublist.countP_le (apart p hp)
    have := apart q hq
    have := length_eq_countP_add_countP (fun m => T.answer m q != T.answer first q) (l := others)
    rw [← countP_eq_length_filter] at *
    omega

theorem disjointStep_sound (ok : disjointStep T state first others = .ok bound) :
    Needs T state bound := by
  simp only [disjointStep, bind_ok, require_ok, pure_ok] at ok
  obtain ⟨_, ⟨nodup, listed⟩, _, apart, rfl⟩ := ok
  intro n lives wins under
  have alive m (hm : m ∈ first :: others) : m < T.members ∧ 0 < lives m := by
    obtain ⟨entry, member, rfl⟩ := listed m hm
    have := under.alive entry member; omega
  have new := (nodup_cons.1 (Codes.distinct_nodup nodup)).1
  have rest m (hm : m ∈ others) : m < T.members ∧ 0 < lives m ∧ m ≠ first := by
    have := alive m (.tail _ hm); grind
  have own := alive first mem_cons_self
  split
  next alike =>
    obtain ⟨m, hm, alike⟩ := alike
    obtain ⟨inside, lives, ne⟩ := rest m hm
    exact absurd wins (not_wins_of_alike inside own.1 ne (by simpa using alike) ⟨lives, own.2⟩)
  next => exact ⟨_, rfl, disjoint_le wins own rest (by simpa using apart)⟩

theorem splitStep_sound (sound : known.Sound T) : Needs T state (splitStep T known state) := by
  intro n lives wins under
  unfold splitStep; split
  · exact ⟨0, rfl, Nat.zero_le _⟩
  induction n generalizing lives with
  | zero => have := under.short wins; omega
  | succ n ih =>
    obtain done | ⟨q, hq, next⟩ := wins
    · have := under.short done; omega
    by_cases wasted : (state.map (T.answer ·.1 q)).all (· == (state.map (T.answer ·.1 q)).headD 0)
    · generalize (state.map (T.answer ·.1 q)).headD 0 = symbol at wasted
      refine (ih _ (next symbol) ⟨under.once, fun entry member => ?_⟩).imp fun _ =>
        And.imp_right Nat.le_succ_of_le
      simpa [beq_iff_eq.1 (all_eq_true.1 wasted _ (mem_map_of_mem member))] using under.alive entry
        member
    obtain ⟨k, found, short⟩ : ∃ k, afterAsking T known state q = some k ∧ k ≤ n := by
      simp only [afterAsking, if_neg wasted]
      induction eraseDups (state.map (T.answer ·.1 q)) with
      | nil => exact ⟨0, rfl, Nat.zero_le _⟩
      | cons symbol _ rest => exact larger_le (sound _ n _ (next symbol) under.after) rest
    have member := mem_filterMap.2 ⟨q, mem_range.2 hq, found⟩
    obtain ⟨b, least⟩ := Option.isSome_iff_exists.1 (isSome_min?_of_mem member)
    have := (min?_eq_some_iff.1 least).2 k member
    exact ⟨b + 1, by rw [least]; rfl, by omega⟩

theorem wins_renamed {s : Symmetry} (keeps : s.Keeps T) (wins : T.Wins n lives) :
    T.Wins n fun m => lives s.members[m]! := by
  have settled {lives} (h : T.Settled lives) : T.Settled fun m => lives s.members[m]! :=
    fun a ha b hb x y => keeps.injective ha hb (h _ (keeps.inside ha) _ (keeps.inside hb) x y)
  induction n generalizing lives with
  | zero => exact settled wins
  | succ n ih =>
    obtain done | ⟨_, image, next⟩ := wins
    · exact .inl (settled done)
    obtain ⟨q, hq, rfl⟩ := mem_map.1 (keeps.queries.symm.subset (mem_range.2 image))
    refine .inr ⟨q, mem_range.1 hq, fun symbol => ?_⟩
    by_cases given : ∃ a < T.members, T.answer a q = symbol
    · obtain ⟨a, ha, rfl⟩ := given
      refine wins_mono (ih (next (T.answer s.members[a]! s.queries[q]!))) (Nat.le_refl _) fun m
        hm => ?_
      have := keeps.alike q (mem_range.1 hq) m hm a ha
      simp only; split <;> split <;> omega
    · exact wins_mono (ih (next 0)) (Nat.le_refl _) fun m hm => by
        simp only; rw [if_neg fun same => given ⟨m, hm, same⟩]; split <;> omega

theorem renamedStep_sound (sound : known.Sound T) (keeps : back.Keeps T)
    (ok : renamedStep T known state renamed back = .ok bound) : Needs T state bound := by
  simp only [renamedStep, bind_ok, require_ok, pure_ok] at ok
  obtain ⟨_, inverse, rfl⟩ := ok
  refine fun n lives wins under => sound _ n _ (wins_renamed keeps wins) ⟨?_,
    fun entry member => ?_⟩
  · refine ((mergeSort_perm _ _).pairwise_iff Ne.symm).2 (pairwise_map.2 (under.once.imp_of_mem ?_))
    exact fun ha hb ne same =>
      ne (by rw [← (inverse _ ha).2, ← (inverse _ hb).2]; exact congrArg _ same)
  · obtain ⟨old, listed, rfl⟩ := mem_map.1 (mem_mergeSort.1 member)
    exact ⟨(inverse old
      listed).1, by simpa only [(inverse old listed).2] using (under.alive old listed).2⟩

theorem Step.bound_sound {step : Step} (sound : known.Sound T)
    (keep : ∀ s ∈ symmetries, s.2.Keeps T)
    (ok : step.bound T symmetries known = .ok b) : Needs T step.state b := by
  unfold Step.bound at ok
  split at ok
  · exact disjointStep_sound ok
  · exact pure_ok.1 ok ▸ splitStep_sound sound
  split at ok
  next found => exact renamedStep_sound sound (keep _ (mem_of_getElem? found)) ok
  next => simp at ok

theorem play_sound (sound : known.Sound T) (keep : ∀ s ∈ symmetries, s.2.Keeps T)
    (ok : play T symmetries known steps = .ok final) : final.Sound T := by
  induction steps generalizing known with
  | nil => exact pure_ok.1 ok ▸ sound
  | cons step steps ih =>
    obtain ⟨bound, found, ok⟩ := bind_ok.1 ok
    refine ih (fun state n lives wins under => ?_) ok
    by_cases same : step.state = state
    · subst same
      simpa [Known.bound] using
        larger_le (sound _ n _ wins under) (Step.bound_sound sound keep found n _ wins under)
    · simpa [Known.bound, Std.HashMap.getElem?_insert, same] using sound state n _ wins under

theorem adversary_sound : (adversary T errors).Shows (IsLower (TableAdaptive T errors)) := by
  intro _ _ ok n wins
  simp only [adversary, bind_ok, pure_ok] at ok
  obtain ⟨_, -, S, fit, symmetries, read, _, -, known, played, rfl⟩ := ok
  refine play_sound (fun state n lives wins under => ?_) (fun s hs => ?_) played _ n _ wins
    under_start
  · simpa [Known.bound] using counted_le (Symbols.of_ok fit) wins under (Nat.zero_le _)
  · obtain ⟨_, read⟩ := Json.get_ok read
    obtain ⟨_, read⟩ := Hitting.eachOf_ok read s hs
    simp only [readBackwards, bind_ok, pure_ok] at read
    obtain ⟨_, -, _, checked, rfl⟩ := read
    exact Symmetry.check_ok checked

end AnovaVerify.Tables
