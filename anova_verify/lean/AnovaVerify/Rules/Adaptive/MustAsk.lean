import AnovaVerify.Rules.Queries.Lists
namespace AnovaVerify.Adaptive

/-- Whether `f`, changed at `p`, is a member. No indicator is built that is too long for that. -/
def staysMember (F : Family) (f : Poly) (p : Nat) : Bool :=
  p < 2 ^ F.d && 2 ^ zeros F.d p ≤ f.length + F.most && F.Member (changed F.d f p)

def mustAsk (F : Family) : Rule Bound := fun proof => do
  let centre ← proof.get "centre" (.member F)
  let points ← proof.get "points" (.points F.d)
  let further ← proof.get "further" (.points F.d)
  limit "terms of a member" F.most (2 ^ 20)
  require (distinct (points ++ further)) "a point is listed twice"
  require (points.all (staysMember F centre)) "the centre, changed at a point, is no member"
  let counts := points.map fun p => further.countP (staysMember F (changed F.d centre p))
  return some (points.length + counts.min?.getD 0)

end AnovaVerify.Adaptive
