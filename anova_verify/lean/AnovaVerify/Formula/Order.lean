import AnovaVerify.Rules.Queries.Lists
/-! The order in which formulas list the variables of a monomial. -/
namespace AnovaVerify.Formula

def variablesOf (d m : Nat) : List Nat := (List.range d).filter m.testBit

end AnovaVerify.Formula
