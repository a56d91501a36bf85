"""The action generator of Misra et al. (2018): a policy that walks to a place, with no map and no words."""
