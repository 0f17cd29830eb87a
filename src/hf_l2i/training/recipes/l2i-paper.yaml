description: TAGOP-L2I as published, with the matching block and eight deriving operators. For a GPU.
extends: tagop
model: {matching_layers: 3, max_changes: 1}
