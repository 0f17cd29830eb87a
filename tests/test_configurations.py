import pytest

from hf_l2i import AttnCNNConfig, L2IConfig
from hf_l2i.training.recipe_files import load_recipe


def test_settings_may_be_given_by_position():
    values = ["tagop", 8, 2, 0.2, 1, False, False, 3, 0, False, False, False, 0.3, 0.4, 0.5, 0.6]
    config = L2IConfig({"model_type": "roberta"}, *values, note="mine")
    assert (config.encoder_config.model_type, config.reasoner, config.max_changes) == ("roberta", "tagop", 0)
    assert (config.score_shift, config.note) == (0.6, "mine")
    assert AttnCNNConfig(None, False, "regression") == AttnCNNConfig(detection_head=False, span_head="regression")
    with pytest.raises(ValueError, match="format version 99"):
        L2IConfig(None, *values, 99)
    with pytest.raises(TypeError, match="reasoner"):
        L2IConfig(None, "tagop", reasoner="program")


def test_configurations_with_other_settings_differ():
    assert L2IConfig(head_size=8) != L2IConfig()


def test_a_subclass_may_have_its_own_constructor():
    class Mine(L2IConfig):
        def __init__(self, extra=1, **settings):
            self.extra = extra
            super().__init__(None, "tagop", **settings)

    assert Mine(2, head_size=8).to_dict().items() >= {"extra": 2, "reasoner": "tagop", "head_size": 8}.items()


def test_a_recipe_sets_only_the_models_own_settings():
    with pytest.raises(ValueError, match="has no setting"):
        load_recipe("l2i-small", ["model.is_encoder_decoder=true"])
