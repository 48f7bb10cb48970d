import AnovaVerify.Math.Plans
import AnovaVerify.Proofs.Queries.Lists
import AnovaVerify.Rules.Identifies.Reliable
namespace AnovaVerify.Identifies

theorem reliable_ok (h : allAmong wanted (reliable points errors)) (hx : x ∈ wanted) :
    Reliable points errors x := by
  have listed := allAmong_ok h hx
  unfold reliable at listed; split at listed
  · subst errors; exact reliable_zero.2 (mem_rising.1 listed)
  · simpa [Reliable] using (List.mem_filter.1 listed).2

end AnovaVerify.Identifies
