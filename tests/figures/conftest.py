"""Read a figure's data back as a reader would, through its own legend."""

import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.lines import Line2D
from matplotlib.patches import Patch


def _entries(axes):
    legend = axes.get_legend() or axes.figure.legends[0]
    return dict(zip((text.get_text() for text in legend.texts), legend.legend_handles, strict=True))


def _look(line):
    return to_hex(line.get_color()), line.get_marker(), line.get_linestyle()


@pytest.fixture(scope="session")
def key():
    """The legend's name for each colour."""
    return lambda axes: {
        to_hex(handle.get_facecolor() if isinstance(handle, Patch) else handle.get_color()): name
        for name, handle in _entries(axes).items()
    }


@pytest.fixture(scope="session")
def series():
    """The lines that look like each entry of the legend, as {x: y}. A horizontal rule is just its height."""

    def read(axes):
        names = {_look(handle): name for name, handle in _entries(axes).items() if isinstance(handle, Line2D)}
        found = {}
        for line in axes.lines:
            points = dict(line.get_xydata().tolist())
            if points and _look(line) in names:
                is_rule = line.get_transform() is axes.get_yaxis_transform()
                found[names[_look(line)]] = points[0] if is_rule else points
        return found

    return read


@pytest.fixture(scope="session")
def bars():
    """The height of the bar centred at each x."""
    return lambda patches: {round(bar.get_center()[0], 9): bar.get_height() for bar in patches}


@pytest.fixture(scope="session")
def fill():
    """A patch's colour."""
    return lambda patch: to_hex(patch.get_facecolor())


@pytest.fixture(scope="session")
def whiskers():
    """Each sampled point as a row: N, the foot of its bar, the estimate, and the top of its bar."""

    def read(axes):
        [(points, _, [bars])] = axes.containers
        (x, y), (foot, top) = points.get_xydata().T, np.array(bars.get_segments())[:, :, 1].T
        return np.column_stack([x, foot, y, top])

    return read
