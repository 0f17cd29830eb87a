description: counterfactual-base with financial sentences, a teacher's judgements, and a gate in front of the network.
extends: counterfactual-base
checkpoint_steps: 600
financial_sentences: true
teacher: counterfactual-teacher
unlabelled_sentences: 600
gate_recall: 0.995
