"""What a page draws beside text: rules, shapes and images."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from hapagent.knowledge.readers.pdf.geometry import Box, Boxes, upright
from hapagent.knowledge.readers.pdf.objects import PATH, TEXT, Objects

_MAX_RULES = 1500
_THIN = 3.2


@dataclass
class Graphics:
    """horizontal, vertical: rules. hides_text: its text is invisible, as OCR software leaves it on a scan."""

    horizontal: Boxes
    vertical: Boxes
    shapes: Boxes
    images: Boxes
    hides_text: bool = False

    @staticmethod
    def none() -> "Graphics":
        return Graphics(*np.empty((4, 0, 4)))


def read_graphics(page: Any, objects: Objects, turns: int, hides_text: bool) -> Graphics:
    drawn = objects[objects["kind"] != TEXT]
    boxes, kinds, segments = upright(drawn["box"], page.get_bbox(), turns), drawn["kind"], drawn["segments"]
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    is_path, is_thin = kinds == PATH, np.minimum(width, height) < _THIN
    is_cell = (width > 12) & (height > 7) & (height < 0.6 * min(page.get_size()))
    frames = boxes[is_path & (segments >= 4) & (segments <= 5) & is_cell]
    is_rule = is_thin & (segments <= 6)
    horizontal = [boxes[is_rule & (width > height)], frames[:, [0, 1, 2, 1]], frames[:, [0, 3, 2, 3]]]
    vertical = [boxes[is_rule & (height > 5)], frames[:, [0, 1, 0, 3]], frames[:, [2, 1, 2, 3]]]
    rules = [np.concatenate(each)[:_MAX_RULES] for each in (horizontal, vertical)]
    return Graphics(rules[0], rules[1], boxes[is_path], boxes[~is_path & ~is_thin], hides_text)


def whole_rules(horizontal: Boxes) -> list[Box]:
    """Horizontal rules from top to bottom, with the pieces that cell borders are drawn in joined."""
    levels = ((horizontal[:, 1] + horizontal[:, 3]) / 2).round()
    rules: list[Box] = []
    for y, x0, x1 in sorted(zip(levels.tolist(), *horizontal[:, [0, 2]].T.tolist(), strict=True)):
        if rules and rules[-1].y0 == y and x0 < rules[-1].x1 + _THIN:
            rules[-1] = Box(rules[-1].x0, y, max(x1, rules[-1].x1), y)
        else:
            rules.append(Box(x0, y, x1, y))
    return rules
