# hf-l2i scenarios examples/income_statement.csv --plan examples/scenarios.yaml
outputs:
  Revenue: "[Revenue, 2024]"
  Operating income: "[Operating income, 2024]"
  Operating margin: "[Operating income, 2024] / [Revenue, 2024] in %"
  Net income: "[Net income, 2024]"
  Diluted EPS: "[Diluted EPS, 2024]"
assume: "[Income tax, 2024] = [Operating income, 2024] * reported([Income tax, 2024] / [Operating income, 2024])"
cases:
  Downturn:
    - "[Revenue, 2024] -= 8%"
    - "[Cost of sales, 2024] -= 5%"
  Price rise: "[Revenue, 2024] += 2%"
  Leaner: "[SG&A, 2024] -= 20; [Restructuring charges, 2024] = 0"
