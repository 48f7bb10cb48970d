import AnovaVerify.Sound
import AnovaVerify.Read.Packed
import AnovaVerify.Thesis
