description: TAGOP-L2I-T, which has the QA objective alone and so applies no explicit change. For a GPU.
extends: l2i-paper
model: {max_changes: 0}
