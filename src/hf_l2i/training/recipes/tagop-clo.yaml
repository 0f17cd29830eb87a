description: TAGOP-CLO, which is TAGOP with the contrastive objective. For a GPU.
extends: tagop
model: {contrastive_weight: 0.1}
