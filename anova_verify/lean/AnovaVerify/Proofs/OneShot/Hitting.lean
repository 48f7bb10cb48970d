import AnovaVerify.Rules.OneShot.Hitting
import AnovaVerify.Proofs.Hitting.Lists
import AnovaVerify.Proofs.Hitting.Search
import AnovaVerify.Proofs.Queries.Renaming
namespace AnovaVerify.OneShot
open List

/-- The places of the points at which two members differ. -/
def Support (F : Family) (points : Array Nat) (differs : Nat → Bool) : Prop :=
  ∃ f g, F.Member f ∧ F.Member g ∧ f ≠ g ∧ differs = fun q =>
    value f points[q]! != value g points[q]!

theorem pointImages_ok (ok : pointImages F allowed points json = .ok s) :
    (range points.size).map (s[·]!) ~ range points.size ∧ ∀ differs, Support F points differs →
      ∃ image, Support F points image ∧ ∀ q < points.size, image s[q]! → differs q := by
  simp only [pointImages, bind_ok, require_ok, pure_ok, mem_range] at ok
  obtain ⟨_, -, _, checked, _, ⟨permutes, back⟩, made⟩ := ok
  rw [made] at permutes back
  obtain ⟨-, embed, embeds⟩ := checkSymmetry_ok checked
  refine ⟨Hitting.permutes_ok permutes, ?_⟩
  rintro _ ⟨f, g, hf, hg, ne, rfl⟩
  refine ⟨_, ⟨_, _, (embeds f hf).1, (embeds g hg).1, mt ((embeds f hf).2.2 g hg) ne, rfl⟩,
    fun q hq => ?_⟩
  simp only [(embeds f hf).2.1, (embeds g hg).2.1, back q hq, imp_self]

theorem hitting_sound (bounds : Hitting.Bounds rule) :
    (hitting F allowed errors rule).Shows (IsLower (OneShot F allowed errors)) := by
  intro proof _ ok
  simp only [hitting, bind_ok, map_ok] at ok
  obtain ⟨points, listed, differences, valid, _, -, symmetries, read, bound, found, rfl⟩ := ok
  refine isLower_some.2 fun n ⟨asked, nodup, usable, size, parts⟩ => ?_
  have member x hx : x ∈ points := ((usablePoints_ok listed).2 x).2 (usable x hx)
  have place x (hx : x ∈ asked) : points.toArray[points.idxOf x]! = x := by
    simp [idxOf_lt_length_of_mem (member x hx)]
  have plan :=
    Hitting.meets_of_list (asked := asked.map points.idxOf) (width := points.toArray.size)
    (Support := Support F points.toArray) (demand := 2 * errors + 1) (copies := 1)
    (forall_mem_map.2 fun x hx => idxOf_lt_length_of_mem (member x hx))
    (.inr ⟨Nat.one_pos,
      nodup_map nodup fun a ha b hb same => by rw [← place a ha, same, place b hb]⟩)
    fun _ ⟨f, g, hf, hg, ne, same⟩ => by
      rw [same, countP_map, countP_congr fun x hx => by rw [Function.comp, place x hx]]
      exact parts f g hf hg ne
  rw [length_map, size] at plan
  refine bounds _ _ _ _ _ _ found (Hitting.admits_of_meets (by exact plan) fun row member => ?_)
    (Hitting.keeps_meets fun s hs => ?_)
  · obtain ⟨f, listed, rfl⟩ := mem_map.1 (mem_toArray.1 member)
    obtain ⟨a, b, ha, hb, ne, rfl⟩ := (readDifferences_ok valid f listed).split
    exact ⟨_, ⟨a, b, ha, hb, ne, rfl⟩, by simp only [value_append]⟩
  · obtain _ | symmetries := symmetries; simp at hs
    obtain ⟨_, read⟩ := Json.get?_ok read
    exact (Hitting.eachOf_ok read s hs).elim fun _ => pointImages_ok

end AnovaVerify.OneShot
