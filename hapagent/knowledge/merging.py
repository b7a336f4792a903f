"""The default model, run so that the repeats of a token share the work.

Four tokens in ten repeat an earlier one of their window. Each takes part in the first attention step, in its
own place. The repeats then go on as their mean, which attention and pooling count as often as it occurs.
This is token merging (Bolya et al., arXiv:2210.09461), by identity instead of likeness.
"""

from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray

# Tensors inside the model's graph.
_STATES = "/encoder/layer.0/attention/output/LayerNorm/Add_1_output_0"
_ATTENTION_BIAS = "/Mul_output_0"
_SHAPES = {_STATES: (1, "tokens", 384), _ATTENTION_BIAS: (1, 1, 1, "tokens")}


class MergingModel:
    def __init__(self, file: Path, options: onnxruntime.SessionOptions) -> None:
        model = onnx.load(file)
        for name, shape in _SHAPES.items():
            model.graph.value_info.append(
                onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)
            )
        cut = onnx.utils.Extractor(model).extract_model
        front = cut([each.name for each in model.graph.input], [_STATES])
        back = cut(list(_SHAPES), [model.graph.output[0].name])
        self._front, self._back = (
            onnxruntime.InferenceSession(
                part.SerializeToString(),
                options,
                ["CPUExecutionProvider"],
                disabled_optimizers=["SkipLayerNormFusion"],  # its kernel is slower than the two it replaces
            )
            for part in (front, back)
        )

    def mean_state(self, feed: dict[str, NDArray[np.int64]], kinds: list[str]) -> NDArray[np.float32]:
        """feed: the whole model's inputs, for one text. kinds: equal for the tokens that merge."""
        ((states,),) = self._front.run(None, feed)
        _, group, counts = np.unique(kinds, return_inverse=True, return_counts=True)
        weights = counts.astype(np.float32)
        sums = np.add.reduceat(states[np.argsort(group)], np.cumsum(counts) - counts)
        merged = {
            _STATES: (sums / weights[:, None])[None],
            _ATTENTION_BIAS: np.log(weights)[None, None, None],
        }
        ((final,),) = self._back.run(None, merged)
        return np.average(final, axis=0, weights=weights)
