import AnovaVerify.Math.MustAsk
import AnovaVerify.Proofs.Queries.Lists
import AnovaVerify.Rules.Adaptive.MustAsk
namespace AnovaVerify.Adaptive

theorem staysMember_ok (h : staysMember F f p) : p < 2 ^ F.d ∧ F.Member (changed F.d f p) := by
  simp only [staysMember, Bool.and_eq_true, decide_eq_true_eq] at h
  exact ⟨h.1.1, h.2⟩

theorem mustAsk_sound : (mustAsk F).Shows (IsLower (Adaptive F allowed)) := by
  intro proof _ accepted n h
  simp only [mustAsk, bind_ok, require_ok, pure_ok, exists_unit, List.all_eq_true] at accepted
  obtain ⟨centre, member, points, -, further, -, -, once, stays, rfl⟩ := accepted
  obtain ⟨nodup, nodupFurther, apart⟩ := List.nodup_append.1 (nodup_of_distinct once)
  refine ⟨_, rfl, ?_⟩
  by_cases empty : points = []
  · simp [empty]
  refine h.learns.must_ask_further (Rule.Shows.get (Reader.member_shows F) member) nodup empty
    fun p hp => ?_
  obtain ⟨lt, near⟩ := staysMember_ok (stays p hp)
  refine ⟨lt, near, further.filter (staysMember F (changed F.d centre p)), nodupFurther.filter _,
    List.min?_getD_le_of_mem (List.mem_map.2 ⟨p, hp, List.countP_eq_length_filter⟩), fun q hq => ?_⟩
  obtain ⟨hq, stays⟩ := List.mem_filter.1 hq
  exact ⟨(staysMember_ok stays).1, fun twice => apart q twice q hq rfl, (staysMember_ok stays).2⟩

end AnovaVerify.Adaptive
