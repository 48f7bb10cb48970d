import AnovaVerify.Spec
/-! Sums of Krawtchouk polynomials. -/
namespace AnovaVerify.NoCode

/-- The multipliers that act on a polynomial as these act on it times 1 + `sign` · z. -/
def absorb (sign : Int) : List Int → List Int
  | [] => []
  | y :: rest => (y + sign * rest.headD 0) :: absorb sign rest

def absorbAll (sign : Int) (count : Nat) (ys : List Int) : List Int := count.repeat (absorb sign) ys

/-- The sum of `ys[j]` times the coefficient of z^j in (1 − z)^w (1 + z)^(n − w). -/
def krawtchouk (n : Nat) (ys : List Int) (w : Nat) : Int := (absorbAll (-1) w (absorbAll 1 (n - w) ys)).headD 0

end AnovaVerify.NoCode
