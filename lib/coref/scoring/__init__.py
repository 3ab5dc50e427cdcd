"""How well a translation refers to its entities, by metrics and by judges."""
