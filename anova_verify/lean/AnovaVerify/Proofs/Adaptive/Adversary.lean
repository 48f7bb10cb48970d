import AnovaVerify.Proofs.Queries.Renaming
import AnovaVerify.Proofs.Adaptive.States
import AnovaVerify.Rules.Adaptive.Adversary
namespace AnovaVerify.Adaptive

variable {F : Family} {allowed : Option (List Nat)} {points : List Nat} {state : List Poly} {known : Known}

theorem disjointStep_ok (stand : StandFor F allowed points) (members : ∀ f ∈ state, F.Member f)
    (h : disjointStep points state first others = .ok bound) : Needs (Usable F.d allowed) state bound := by
  simp only [disjointStep, bind_ok, require_ok, pure_ok, exists_unit] at h
  obtain ⟨⟨inFirst, inOthers⟩, once, rfl⟩ := h
  intro n learns
  refine ⟨others.length, if_neg ?_, learns.disjoint_le inFirst inOthers ?_⟩
  · rintro ⟨f, hf, same⟩
    refine (inOthers f hf).2 (learns.parts (inOthers f hf).1 inFirst fun x usable => ?_)
    obtain ⟨p, hp, stands⟩ := stand x usable
    rw [stands f (members f (inOthers f hf).1), stands first (members _ inFirst), same p hp]
  · refine List.pairwise_iff_forall_sublist.2 fun {f g} sub x usable => ?_
    obtain ⟨p, hp, stands⟩ := stand x usable
    have member (a) (ha : a ∈ [f, g]) := members a (inOthers a (sub.subset ha)).1
    rw [stands f (member f (by simp)), stands g (member g (by simp)), stands first (members _ inFirst)]
    have := Nat.le_trans sub.countP_le (once p hp)
    grind

theorem splitStep_ok (stand : StandFor F allowed points) (members : ∀ f ∈ state, F.Member f)
    (nodup : state.Nodup) (valid : known.Valid (Usable F.d allowed)) :
    Needs (Usable F.d allowed) state (splitStep points known state) := by
  intro n learns
  unfold splitStep; split
  · exact ⟨0, rfl, by omega⟩
  suffices ∃ p ∈ points, ∃ k, afterAsking known state p = some k ∧ k < n by
    obtain ⟨p, hp, k, asked, lt⟩ := this
    have mem : k ∈ points.filterMap (afterAsking known state) := List.mem_filterMap.2 ⟨p, hp, asked⟩
    obtain ⟨least, found⟩ := Option.isSome_iff_exists.1 (List.isSome_min?_of_mem mem)
    have := (List.min?_eq_some_iff.1 found).2 k mem
    exact ⟨least + 1, by rw [found]; rfl, by omega⟩
  induction n with
  | zero => have := learns.length_le nodup fun _ => id; omega
  | succ n ih =>
    obtain ⟨one⟩ | ⟨x, usable, next⟩ := learns
    · have := (Learns.done (U := Usable F.d allowed) (n := 0) one).length_le nodup fun _ => id; omega
    obtain ⟨p, hp, stands⟩ := stand x usable
    have half (v) : Learns (Usable F.d allowed) n fun f => f ∈ state ∧ value f p = v :=
      (next v).subset fun f hf => ⟨hf.1, (stands f (members f hf.1)).trans hf.2⟩
    by_cases wasted : ∃ v, ∀ f ∈ state, value f p = v
    · obtain ⟨v, all⟩ := wasted
      obtain ⟨p, hp, k, asked, lt⟩ := ih ((half v).subset fun f hf => ⟨hf, all f hf⟩)
      exact ⟨p, hp, k, asked, by omega⟩
    · obtain ⟨k, eq, le⟩ := larger_le
        (valid.bound (nodup.filter (value · p)) n ((half true).subset (by simp)))
        (valid.bound (nodup.filter (!value · p)) n ((half false).subset (by simp)))
      exact ⟨p, hp, k, by rw [afterAsking, if_neg (by simpa using wasted), eq], by omega⟩

theorem stepBound_ok (stand : StandFor F allowed points) (valid : known.Valid (Usable F.d allowed))
    (h : stepBound F allowed points (gameMembers F) known step (stateOf (gameMembers F) step.given) = .ok bound) :
    Needs (Usable F.d allowed) (stateOf (gameMembers F) step.given) bound := by
  have members (f) (hf : f ∈ stateOf (gameMembers F) step.given) := (mem_stateOf.1 hf).1
  unfold stepBound at h
  split at h; exact disjointStep_ok stand members h
  split at h; exact pure_ok.1 h ▸ splitStep_ok stand members nodup_stateOf valid
  obtain ⟨_, checked, h⟩ := bind_ok.1 h
  obtain ⟨usable, embed, embeds⟩ := checkSymmetry_ok checked
  refine pure_ok.1 h ▸ fun n learns => valid.bound nodup_stateOf n ?_
  refine learns.simulate embed _ usable (fun f hf => ?_)
    (fun f g hf hg => (embeds f (mem_stateOf.1 hf).1).2.2 g (mem_stateOf.1 hg).1)
    fun f x hf _ => (embeds f (mem_stateOf.1 hf).1).2.1 x
  obtain ⟨member, gives⟩ := mem_stateOf.1 hf
  exact mem_stateOf.2 ⟨(embeds f member).1, fun answer listed =>
    ((embeds f member).2.1 _).trans (gives _ (List.mem_map_of_mem listed))⟩

theorem play_ok (stand : StandFor F allowed points) (valid : known.Valid (Usable F.d allowed))
    (h : play F allowed points (gameMembers F) known steps = .ok bound) :
    Needs (Usable F.d allowed) (gameMembers F) bound := by
  induction steps generalizing known with
  | nil => exact pure_ok.1 h ▸ valid.bound ((gameMembers_perm F).symm.nodup F.nodup_members)
  | cons step steps ih =>
    obtain ⟨raised, stepped, h⟩ := bind_ok.1 h
    refine ih (fun state bound found => ?_) h
    rw [Std.HashMap.getElem?_insert] at found
    split at found
    next same =>
      rw [← eq_of_beq same, ← Option.some.inj found]
      exact fun n learns =>
        larger_le (valid.bound nodup_stateOf n learns) (stepBound_ok stand valid stepped n learns)
    next => exact valid state bound found

theorem adversary_sound : (adversary F allowed).Shows (IsLower (Adaptive F allowed)) := by
  intro proof bound accepted n h
  simp only [adversary, bind_ok, exists_unit] at accepted
  obtain ⟨-, points, listed, steps, -, played⟩ := accepted
  refine play_ok (gamePoints_ok listed) (by simp [Known.Valid]) played n ?_
  exact (adaptive_iff.1 h).subset fun f hf => F.mem_members.1 ((gameMembers_perm F).mem_iff.1 hf)

end AnovaVerify.Adaptive
