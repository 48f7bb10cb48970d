import AnovaVerify.Math.Learns
import AnovaVerify.Proofs.Queries.Lists
import AnovaVerify.Rules.Adaptive.States
import Std.Data.HashMap.Lemmas
namespace AnovaVerify.Adaptive

/-- Each usable point has one among `points` where every member has the same value. -/
def StandFor (F : Family) (allowed : Option (List Nat)) (points : List Nat) : Prop :=
  ∀ x, Usable F.d allowed x → ∃ p ∈ points, ∀ f, F.Member f → value f x = value f p

theorem unions_ok {start : Nat} (h : unions found terms = .ok all) (mem : start ∈ found)
    (under : covers x start) :
    ∃ p ∈ all, covers x p ∧ covers p start ∧ ∀ m ∈ terms, covers x m → covers p m := by
  induction terms generalizing found start with
  | nil => exact ⟨start, pure_ok.1 h ▸ mem, under, by simp⟩
  | cons m terms ih =>
    obtain ⟨_, -, h⟩ := bind_ok.1 h
    by_cases hm : covers x m
    · obtain ⟨p, hp, under, above, rest⟩ := ih (start := start ||| m) h
        (mem_rising.2 (List.mem_append_right _ (List.mem_map_of_mem mem))) (by grind [covers_iff])
      exact ⟨p, hp, under, covers_trans above (covers_iff.2 (by grind)),
        List.forall_mem_cons.2 ⟨fun _ => covers_trans above (covers_iff.2 (by grind)), rest⟩⟩
    · obtain ⟨p, hp, under, above, rest⟩ := ih h (by simp [mem]) under
      exact ⟨p, hp, under, above, List.forall_mem_cons.2 ⟨(absurd · hm), rest⟩⟩

theorem gamePoints_ok (h : gamePoints F allowed = .ok points) : StandFor F allowed points := by
  intro x usable
  simp only [gamePoints] at h
  split at h <;> obtain ⟨all, listed, h⟩ := bind_ok.1 h <;> obtain rfl := pure_ok.1 h
  · exact ⟨x, by simpa using ((usablePoints_ok listed).2 x).2 usable, fun _ _ => rfl⟩
  · obtain ⟨p, hp, under, -, above⟩ := unions_ok (x := x) listed List.mem_cons_self (by simp [covers])
    refine ⟨p, by simpa using hp, fun f hf => ?_⟩
    rw [value, value, List.countP_congr fun m hm =>
      ⟨above m (F.mem_terms.2 (hf.2.1 m hm)), covers_trans under⟩]

theorem gameMembers_perm (F : Family) : (gameMembers F).Perm F.members :=
  ((List.mergeSort_perm ..).map _).trans (by simp [Function.comp_def])

theorem mem_stateOf : f ∈ stateOf (gameMembers F) given ↔
    F.Member f ∧ ∀ answer ∈ given, value f answer.1 = answer.2 := by
  simp only [stateOf, List.mem_filter, (gameMembers_perm F).mem_iff, F.mem_members,
    List.all_eq_true, beq_iff_eq]

theorem nodup_stateOf : (stateOf (gameMembers F) given).Nodup :=
  ((gameMembers_perm F).symm.nodup F.nodup_members).filter _

/-- Every learner needs this many queries to tell apart the members of the state. -/
def Needs (U : Nat → Prop) (state : List Poly) : Bound → Prop := IsLower fun n => Learns U n (· ∈ state)

def Known.Valid (known : Known) (U : Nat → Prop) : Prop :=
  ∀ (state : List Poly) bound, known[state]? = some bound → Needs U state bound

theorem Known.Valid.bound {known : Known} (valid : known.Valid U) (nodup : state.Nodup) :
    Needs U state (known.bound state) := by
  unfold Known.bound
  cases found : known[state]?
  · exact isLower_some.2 fun n h => ceilLog_le.2 (h.length_le nodup fun _ => id)
  · exact valid _ _ found

theorem larger_le (ha : ∃ k, a = some k ∧ k ≤ n) (hb : ∃ k, b = some k ∧ k ≤ n) :
    ∃ k, larger a b = some k ∧ k ≤ n := by
  obtain ⟨a, rfl, _⟩ := ha; obtain ⟨b, rfl, _⟩ := hb
  exact ⟨_, rfl, by omega⟩

end AnovaVerify.Adaptive
