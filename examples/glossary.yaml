measures:
  underlying profit: "[operating income] + [Restructuring charges]"
  underlying margin: "[underlying profit] / [revenue] in %"
synonyms:
  SG&A: [back office, admin]
