# hf-l2i scenarios examples/income_statement.csv --plan examples/scenarios.yaml
outputs:
  Revenue: "[Revenue, 2024]"
  Operating income: "[Operating income, 2024]"
  Operating margin: "[operating margin, 2024]"
  Net income: "[Net income, 2024]"
  Diluted EPS: "[Diluted EPS, 2024]"
assume: "hold [Income tax, 2024] / [Operating income, 2024]"
cases:
  Downturn:
    - "[Revenue, 2024] -= 8%"
    - "[gross margin, 2024] = 39%"
  Price rise: "[Revenue, 2024] += 2%"
  Leaner: "[SG&A, 2024] -= 20; exclude [Restructuring charges, 2024]"
